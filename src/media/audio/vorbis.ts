import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { loadKernel } from '../kernel.ts';
import { readLoopComments, writeLoopComments } from './comments.ts';
import { runLibvorbis } from './libvorbis.ts';
import { finalGranule, type OggPage, packetsOf, pageOf, readPages, writePages } from './ogg.ts';
import { type Sound, type SoundFile, silentChannels, UnsupportedSound } from './sound.ts';

/** By channel count: which Vorbis channel goes to each of WAV's speakers. */
const SPEAKER_ORDER: Record<number, number[] | undefined> = {
  3: [0, 2, 1],
  5: [0, 2, 1, 3, 4],
  6: [0, 2, 1, 5, 3, 4],
  7: [0, 2, 1, 6, 5, 3, 4],
  8: [0, 2, 1, 7, 5, 6, 3, 4],
};
const COMMENT_SIGNATURE = '\x03vorbis';
const BLOCK_SIZES_OFFSET = 28;

interface Decoder {
  open(channelCount: number, shortBlock: number, longBlock: number, largestPacket: number): number;
  readSetup(size: number): number;
  readAudio(size: number): number;
}

const decoder = once(() => loadKernel<Decoder>('vorbis'));

function blockLength(identification: Uint8Array, isLong: boolean): number {
  return 1 << ((identification[BLOCK_SIZES_OFFSET] >> (isLong ? 4 : 0)) & 15);
}

function decodeVorbis(pages: OggPage[], channelCount: number, frames: number): Float32Array[] {
  const [identification, , ...packets] = packetsOf(pages);
  const [setup] = packets;
  const { open, readSetup, readAudio, memory } = decoder();
  const largest = packets.reduce((size, { length }) => Math.max(size, length), 0);
  const longBlock = blockLength(identification, true);
  const input = open(channelCount, blockLength(identification, false), longBlock, largest);
  new Uint8Array(memory.buffer).set(setup, input);
  const output = readSetup(setup.length);
  if (!output)
    throw new UnsupportedSound('the Vorbis stream has floor type 0, from before Vorbis 1.0; export it again');

  const bytes = new Uint8Array(memory.buffer);
  const channels = silentChannels(channelCount, frames);
  const rows = channels.map(
    (_, channel) => output + (SPEAKER_ORDER[channelCount]?.[channel] ?? channel) * longBlock * 2,
  );
  let done = 0;
  for (const packet of packets.slice(1)) {
    if (packet.length === 0) continue;
    bytes.set(packet, input);
    const count = Math.min(readAudio(packet.length), frames - done);
    for (let channel = 0; channel < channelCount; channel++) {
      channels[channel].set(new Float32Array(bytes.buffer, rows[channel], count), done);
    }
    done += count;
  }
  return channels.map((samples) => samples.subarray(0, done));
}

export function openVorbis(pages: OggPage[]): SoundFile {
  const [identification, comments, setup, firstAudio] = packetsOf(pages);
  if (!setup) throw new KilnError('the Vorbis stream lacks its headers');
  const header = new ByteReader(identification, 'Vorbis header').seek(11);
  const channelCount = header.u8();
  const frames = firstAudio ? finalGranule(pages) : 0;
  return {
    format: 'ogg',
    channelCount,
    sampleRate: header.u32(),
    frames,
    loop: readLoopComments(comments.subarray(COMMENT_SIGNATURE.length), frames),
    decode: async () => decodeVorbis(pages, channelCount, frames),
  };
}

/**
 * On a stream's only audio page, FFmpeg (and so Chromium) cannot tell padding at the end from an offset at the start,
 * and gets the length wrong. So the packets that make the first samples go on a page of their own.
 */
function splitOnlyPage(page: OggPage, identification: Uint8Array): OggPage[] {
  const packets = [...packetsOf([page])];
  // libvorbis has two modes at most, and a packet's second bit picks the long one.
  const blockSize = (packet: Uint8Array) => blockLength(identification, (packet[0] & 2) !== 0);
  const count = packets.length > 2 ? 2 : 1;
  const granule = count === 2 ? (blockSize(packets[0]) + blockSize(packets[1])) / 4 : 0;
  return [pageOf(packets.slice(0, count), granule), pageOf(packets.slice(count), page.granule)];
}

/** `quality` is on libvorbis's scale, from -1 to 10. */
export function encodeVorbis(sound: Sound, quality: number): Uint8Array {
  const pages = readPages(runLibvorbis(sound, quality));
  const [identification, , setup] = packetsOf(pages);
  const comments = new ByteWriter().text(COMMENT_SIGNATURE).bytes(writeLoopComments(sound.loop)).u8(1).finish();
  // Audio starts on a fresh page, and one page holds both of the later headers.
  const audio = pages.length === 3 ? splitOnlyPage(pages[2], identification) : pages.slice(2);
  return writePages([pageOf([identification], 0), pageOf([comments, setup], 0), ...audio]);
}
