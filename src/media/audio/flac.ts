import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { readLoopComments } from './comments.ts';
import { crcTable, updateCrc } from './crc.ts';
import { hasTag, type SoundFile } from './sound.ts';

const HEADER_CRC = crcTable(0x07, 8);
const FRAME_CRC = crcTable(0x8005, 16);
const COMMENT_BLOCK = 4;
const ID3V1_SIZE = 128;

/** How many sound frames the FLAC frame at `offset` holds, or 0 if no valid header stands there. */
function durationAt(bytes: Uint8Array, offset: number): number {
  if (bytes[offset] !== 0xff || (bytes[offset + 1] & 0xfe) !== 0xf8) return 0;
  const sizeCode = bytes[offset + 2] >> 4;
  const rateCode = bytes[offset + 2] & 15;
  // The frame's number is coded like UTF-8: its leading ones give its length.
  const sizeAt = offset + 4 + Math.max(1, Math.clz32(~(bytes[offset + 4] << 24)));
  const sizeBytes = sizeCode === 6 ? 1 : sizeCode === 7 ? 2 : 0;
  const end = sizeAt + sizeBytes + (rateCode === 12 ? 1 : rateCode > 12 ? 2 : 0) + 1;
  if (sizeCode === 0 || end > bytes.length || updateCrc(HEADER_CRC, 0, bytes, offset, end) !== 0) return 0;
  if (sizeBytes > 0) return (sizeBytes === 1 ? bytes[sizeAt] : (bytes[sizeAt] << 8) | bytes[sizeAt + 1]) + 1;
  return sizeCode === 1 ? 192 : sizeCode < 6 ? 144 << sizeCode : 1 << sizeCode;
}

/** Frames do not state their size. One ends where its checksum comes out right and another header follows. */
function splitFrames(bytes: Uint8Array): Uint8Array[] {
  const frames: Uint8Array[] = [];
  let start = 0;
  for (let offset = 0, crc = 0; offset < bytes.length;) {
    const marker = bytes.indexOf(0xff, offset + 1);
    const next = marker < 0 ? bytes.length : marker;
    crc = updateCrc(FRAME_CRC, crc, bytes, offset, next);
    offset = next;
    if (crc !== 0 || (offset < bytes.length && durationAt(bytes, offset) === 0)) continue;
    frames.push(bytes.subarray(start, offset));
    start = offset;
  }
  if (start < bytes.length) throw new KilnError('the FLAC ends early or is damaged');
  return frames;
}

async function decodeFlac(frames: Uint8Array[]): Promise<Float32Array[]> {
  const { FLACDecoder } = await import('@wasm-audio-decoders/flac');
  const decoder = new FLACDecoder();
  await decoder.ready;
  const { channelData, errors, bitDepth } = await decoder.decodeFrames(frames);
  if (errors.length > 0) throw new KilnError(`the FLAC is damaged: ${errors[0].message}`);
  // The library takes full scale to be one step less than it is, which would change loud samples.
  const fullScale = 2 ** (bitDepth - 1);
  for (const samples of channelData) {
    for (let at = 0; at < samples.length; at++) samples[at] = Math.round(samples[at] * (fullScale - 1)) / fullScale;
  }
  return channelData;
}

export function openFlac(bytes: Uint8Array): SoundFile {
  const reader = new ByteReader(bytes, 'FLAC', 'big').seek(4);
  const blocks = new Map<number, Uint8Array>();
  for (let header = 0; header >= 0;) {
    header = reader.i32(); // Its top bit marks the last block
    blocks.set((header >> 24) & 127, reader.bytes(header & 0xffffff));
  }
  const streamInfo = new ByteReader(blocks.get(0) ?? new Uint8Array(), 'FLAC header', 'big').seek(10);
  const layout = streamInfo.u32();
  const stated = (layout & 15) * 2 ** 32 + streamInfo.u32();
  const end = bytes.length - (hasTag(bytes, bytes.length - ID3V1_SIZE, 'TAG') ? ID3V1_SIZE : 0);
  const stored = splitFrames(bytes.subarray(reader.offset, end));
  const frames = stored.reduce((sum, frame) => sum + durationAt(frame, 0), 0);
  if (frames < stated) throw new KilnError('the FLAC ends early');
  const comments = blocks.get(COMMENT_BLOCK);
  return {
    format: 'flac',
    sampleRate: layout >>> 12,
    channelCount: ((layout >> 9) & 7) + 1,
    bitDepth: ((layout >> 4) & 31) + 1,
    frames,
    loop: comments && readLoopComments(comments, frames),
    decode: () => decodeFlac(stored),
  };
}
