import type { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { readLoopComments, writeLoopComments } from './comments.ts';
import { finalGranule, type OggPage, packetsOf, pageOf, readPages, writePages } from './ogg.ts';
import type { Sound, SoundFile } from './sound.ts';
import { streamEncoder } from './stream-encoder.ts';

/** By channel count: which Vorbis channel goes to each of WAV's speakers. */
const SPEAKER_ORDER: Record<number, number[] | undefined> = {
  3: [0, 2, 1],
  5: [0, 2, 1, 3, 4],
  6: [0, 2, 1, 5, 3, 4],
  7: [0, 2, 1, 6, 5, 3, 4],
  8: [0, 2, 1, 7, 5, 6, 3, 4],
};
const COMMENT_SIGNATURE = '\x03vorbis';

type ParsedPages = Parameters<OggVorbisDecoder['decodeOggPages']>[0];

async function decodeVorbis(pages: OggPage[]): Promise<Float32Array[]> {
  const [identification, , vorbisSetup, ...audio] = packetsOf(pages);
  const { OggVorbisDecoder } = await import('@wasm-audio-decoders/ogg-vorbis');
  const decoder = new OggVorbisDecoder();
  await decoder.ready;
  // The library's own page parser takes as long as decoding, so it is handed our packets in that parser's shape.
  const parsed: unknown[] = [{ data: identification, codecFrames: [] }];
  const header = { vorbisSetup };
  for (const data of audio) if (data.length > 0) parsed.push({ data: [], codecFrames: [{ data, header }] });
  const { channelData, errors } = await decoder.decodeOggPages(parsed as ParsedPages);
  if (errors.length > 0) throw new KilnError(`the Vorbis stream is damaged: ${errors[0].message}`);
  return SPEAKER_ORDER[channelData.length]?.map((channel) => channelData[channel]) ?? channelData;
}

export function openVorbis(pages: OggPage[]): SoundFile {
  const [identification, comments, setup, firstAudio] = packetsOf(pages);
  if (!setup) throw new KilnError('the Vorbis stream lacks its headers');
  const header = new ByteReader(identification, 'Vorbis header').seek(11);
  const frames = firstAudio ? finalGranule(pages) : 0;
  return {
    format: 'ogg',
    channelCount: header.u8(),
    sampleRate: header.u32(),
    frames,
    loop: readLoopComments(comments.subarray(COMMENT_SIGNATURE.length), frames),
    decode: () => decodeVorbis(pages),
  };
}

const encode = streamEncoder('ogg');
const BLOCK_SIZES_OFFSET = 28;

/**
 * On a stream's only audio page, FFmpeg (and so Chromium) cannot tell padding at the end from an offset at the start,
 * and gets the length wrong. So the packets that make the first samples go on a page of their own.
 */
function splitOnlyPage(page: OggPage, identification: Uint8Array): OggPage[] {
  const packets = [...packetsOf([page])];
  // libvorbis has two modes at most, and a packet's second bit picks the long one.
  const blockSize = (packet: Uint8Array) => 1 << ((identification[BLOCK_SIZES_OFFSET] >> (packet[0] & 2 ? 4 : 0)) & 15);
  const count = packets.length > 2 ? 2 : 1;
  const granule = count === 2 ? (blockSize(packets[0]) + blockSize(packets[1])) / 4 : 0;
  return [pageOf(packets.slice(0, count), granule), pageOf(packets.slice(count), page.granule)];
}

/** `quality` is on libvorbis's scale, from -1 to 10. */
export function encodeVorbis(sound: Sound, quality: number): Uint8Array {
  const pages = readPages(encode(sound, new ByteWriter().f32(quality).u32(0).finish()));
  const [identification, , setup] = packetsOf(pages);
  const comments = new ByteWriter().text(COMMENT_SIGNATURE).bytes(writeLoopComments(sound.loop)).u8(1).finish();
  // Audio starts on a fresh page, and one page holds both of the later headers.
  const audio = pages.length === 3 ? splitOnlyPage(pages[2], identification) : pages.slice(2);
  return writePages([pageOf([identification], 0), pageOf([comments, setup], 0), ...audio]);
}
