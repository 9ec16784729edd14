import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { decodeInKernel, decodeInMpg123 } from './mp3-decoder.ts';
import { ENCODER_DELAY, encodeFrames } from './mp3-encoder.ts';
import { frameAt, type Mp3Frame, readFrames } from './mp3-frames.ts';
import { framesOf, hasTag, type Sound, type SoundFile, UnsupportedSound } from './sound.ts';

const DECODER_DELAY = 529;
const XING = { frames: 1, bytes: 2, seekTable: 4, quality: 8 };
/** The Xing tag with all four of its fields, then LAME's. */
const TAG_SIZE = 120 + 36;

/** What a first frame may hold in place of sound: the stream's length, and the silence that the encoder added. */
interface InfoTag {
  count?: number;
  trim?: { delay: number; padding: number };
}

function readInfoTag(bytes: Uint8Array, frame: Mp3Frame): InfoTag | undefined {
  const reader = new ByteReader(bytes.subarray(frame.offset, frame.offset + frame.size), 'MP3 header', 'big');
  if (hasTag(reader.source, 36, 'VBRI')) return {};
  if (!['Xing', 'Info'].some((tag) => hasTag(reader.source, frame.tagOffset, tag))) return undefined;
  const flags = reader.seek(frame.tagOffset + 4).u32();
  const count = flags & XING.frames ? reader.u32() : undefined;
  reader.skip((flags & XING.bytes && 4) + (flags & XING.seekTable && 100) + (flags & XING.quality && 4));
  if (reader.remaining < 24 || !/^(LAME|Lavf|Lavc)/.test(reader.text(20))) return { count };
  const packed = reader.u32();
  return { count, trim: { delay: (packed >> 12) & 0xfff, padding: packed & 0xfff } };
}

/** Returns nothing if the bytes hold no MPEG audio. */
export function openMp3(bytes: Uint8Array): SoundFile | undefined {
  const stored = readFrames(bytes);
  if (stored.length === 0) return undefined;
  const { count = 0, trim } = readInfoTag(bytes, stored[0]) ?? {};
  const { sampleRate, duration } = stored[0];
  if (readInfoTag(bytes, stored[0])) stored.shift();
  // Some encoders count the tag's own frame.
  if (stored.length < count - 1) throw new KilnError('the MP3 ends early');
  if (stored.some((frame) => frame.sampleRate !== sampleRate || frame.duration !== duration)) {
    throw new UnsupportedSound('the MP3 changes its sample rate part-way');
  }
  const channelCount = stored.some((frame) => frame.channelCount === 2) ? 2 : 1;
  const start = trim ? trim.delay + DECODER_DELAY : 0;
  const frames = stored.length * duration - start - Math.max(0, (trim?.padding ?? 0) - DECODER_DELAY);

  async function decode(): Promise<Float32Array[]> {
    const channels = decodeInKernel(bytes, stored, channelCount) ?? (await decodeInMpg123(bytes, stored, channelCount));
    return channels.map((samples) => samples.subarray(start));
  }
  return { format: 'mp3', sampleRate, channelCount, frames, decode };
}

function tagChecksum(bytes: Uint8Array): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >> 1) ^ 0xa001 : crc >> 1;
  }
  return crc;
}

/** A first frame that tells decoders how much silence to cut from each end. Without it no MP3 keeps its length. */
function infoFrame(stream: Uint8Array, soundFrames: number, isConstant: boolean): Uint8Array {
  const stored = readFrames(stream);
  const { tagOffset, duration } = stored[0];
  const header = Uint8Array.from(stream.subarray(0, 4));
  const sizeOfHeader = () => frameAt(header, 0)?.size ?? Number.POSITIVE_INFINITY;
  while (sizeOfHeader() < tagOffset + TAG_SIZE) header[2] += 0x10; // The next bitrate up
  const total = sizeOfHeader() + stream.length;
  const writer = new ByteWriter('big').bytes(header).zeros(tagOffset - 4);
  writer.text(isConstant ? 'Info' : 'Xing').u32(XING.frames | XING.bytes | XING.seekTable | XING.quality);
  writer.u32(stored.length).u32(total);
  for (let percent = 0; percent < 100; percent++) {
    writer.u8((256 * stored[Math.floor((percent * stored.length) / 100)].offset) / total);
  }
  // Decoders read the delay and padding only from a tag that bears this name.
  writer.u32(0).text('LAME3.100').zeros(11);
  writer.u32((ENCODER_DELAY << 12) | (stored.length * duration - ENCODER_DELAY - soundFrames));
  writer.zeros(4).u32(total).u16(0);
  writer.u16(tagChecksum(writer.finish()));
  return writer.zeros(sizeOfHeader() - writer.length).finish();
}

/** The sound must be at a rate that MP3 has. With a `bitrate` (kbit/s) it is constant; `quality` runs from 0 to 10. */
export function encodeMp3(sound: Sound, quality: number, bitrate?: number): Uint8Array {
  const stream = encodeFrames(sound, quality, bitrate);
  return Buffer.concat([infoFrame(stream, framesOf(sound), bitrate !== undefined), stream]);
}
