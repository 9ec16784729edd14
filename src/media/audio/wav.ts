import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { adpcmFrames, decodeAdpcm, IMA_ADPCM, MICROSOFT_ADPCM } from './adpcm.ts';
import {
  type BitDepth,
  deinterleave,
  FLOAT_READERS,
  INTEGER_READERS,
  interleave,
  readALaw,
  readMuLaw,
  type SampleReader,
} from './pcm.ts';
import { checkLayout, framesOf, hasTag, type Loop, type Sound, type SoundFile, UnsupportedSound } from './sound.ts';

const ENCODING = { integer: 1, microsoftAdpcm: 2, float: 3, aLaw: 6, muLaw: 7, imaAdpcm: 17, extensible: 0xfffe };
/** Left in a size field by a recorder that could not seek back, and by RF64. */
const UNKNOWN_SIZE = 0xffffffff;

function readChunks(bytes: Uint8Array): Map<string, ByteReader> {
  const reader = new ByteReader(bytes, 'WAV').seek(12);
  const chunks = new Map<string, ByteReader>();
  while (reader.remaining >= 8) {
    const name = reader.text(4);
    let size = reader.u32();
    if (name === 'data' && size === UNKNOWN_SIZE) size = chunks.get('ds64')?.seek(8).u64() || reader.remaining;
    // Taggers leave all sorts of things after the samples.
    if (size > reader.remaining && chunks.has('data')) break;
    const body = new ByteReader(reader.bytes(size), 'WAV');
    if (['fmt ', 'data', 'fact', 'smpl', 'ds64'].includes(name) && !chunks.has(name)) chunks.set(name, body);
    // An odd chunk is padded with a zero, which some writers forget.
    if (size % 2 === 1 && bytes[reader.offset] === 0) reader.skip(1);
  }
  return chunks;
}

function readLoop(sampler: ByteReader | undefined): Loop | undefined {
  if (!sampler || sampler.remaining < 60 || sampler.seek(28).u32() === 0) return undefined;
  return { start: sampler.seek(44).u32(), end: sampler.u32() + 1 };
}

const readLow24: SampleReader = (view, at) => (view.getInt32(at, true) << 8) / 2 ** 31;

/** Valid bits belong at the top of their container, but ALSA and others put 24 at the bottom of 32. */
function isLow24(data: Uint8Array): boolean {
  for (let at = 0; at < data.length; at += 4) if (data[at] !== 0) return true;
  return false;
}

export function openWav(bytes: Uint8Array): SoundFile {
  if (hasTag(bytes, 0, 'RIFX')) throw new UnsupportedSound('big-endian WAV cannot be read');
  const chunks = readChunks(bytes);
  const header = chunks.get('fmt ');
  const data = chunks.get('data')?.source;
  if (!header || !data) throw new KilnError(`the WAV has no "${header ? 'data' : 'fmt'}" chunk`);
  let encoding = header.u16();
  const channelCount = header.u16();
  const sampleRate = header.u32();
  header.skip(4); // Bytes per second
  const blockSize = header.u16();
  let bits = header.u16();
  if (encoding === ENCODING.extensible) {
    bits = header.seek(18).u16() || bits;
    encoding = header.seek(24).u16();
  }
  checkLayout(sampleRate, channelCount);
  const info = { format: 'wav' as const, sampleRate, channelCount, loop: readLoop(chunks.get('smpl')) };

  const adpcm = { [ENCODING.imaAdpcm]: IMA_ADPCM, [ENCODING.microsoftAdpcm]: MICROSOFT_ADPCM }[encoding];
  if (adpcm && bits === 4) {
    if (adpcm.framesIn(blockSize, channelCount) === 0) throw new KilnError('the WAV has a damaged header');
    const stored = adpcmFrames(adpcm, data.length, channelCount, blockSize);
    // The last block is padded, and only the fact chunk knows by how much.
    const stated = chunks.get('fact')?.u32() ?? stored;
    const frames = stated < stored && stored - stated < adpcm.framesIn(blockSize, channelCount) ? stated : stored;
    return { ...info, frames, decode: async () => decodeAdpcm(adpcm, data, channelCount, blockSize) };
  }

  const width = blockSize / channelCount;
  const readers: Record<number, Record<number, SampleReader | undefined> | undefined> = {
    [ENCODING.integer]: INTEGER_READERS,
    [ENCODING.float]: FLOAT_READERS,
    [ENCODING.aLaw]: { 1: readALaw },
    [ENCODING.muLaw]: { 1: readMuLaw },
  };
  if (!readers[encoding]) throw new UnsupportedSound(`WAV encoding ${encoding} with ${bits} bits cannot be read`);
  const read = readers[encoding]?.[width];
  if (!read || bits > width * 8) throw new KilnError('the WAV has a damaged header');
  const mayBeLow24 = encoding === ENCODING.integer && bits === 24 && width === 4;
  return {
    ...info,
    frames: Math.floor(data.length / blockSize),
    bitDepth: encoding === ENCODING.integer || encoding === ENCODING.float ? bits : undefined,
    decode: async () => deinterleave(data, channelCount, width, mayBeLow24 && isLow24(data) ? readLow24 : read),
  };
}

export function encodeWav(sound: Sound, bitDepth: BitDepth): Uint8Array {
  const { sampleRate, channels, loop } = sound;
  const data = interleave(sound, bitDepth);
  const blockSize = (channels.length * bitDepth) / 8;
  const isFloat = bitDepth === 32;
  const writer = new ByteWriter('little', data.length + 128).text('RIFF').u32(0).text('WAVE');
  writer.text('fmt ').u32(isFloat ? 18 : 16);
  writer.u16(isFloat ? ENCODING.float : ENCODING.integer).u16(channels.length);
  writer.u32(sampleRate).u32(sampleRate * blockSize);
  writer.u16(blockSize).u16(bitDepth);
  if (isFloat) writer.u16(0).text('fact').u32(4).u32(framesOf(sound));
  writer.text('data').u32(data.length).bytes(data).align(2);
  if (loop) {
    const nanosecondsPerFrame = Math.round(1e9 / sampleRate);
    const middleC = 60;
    writer.text('smpl').u32(60).zeros(8).u32(nanosecondsPerFrame).u32(middleC).zeros(12);
    writer.u32(1).zeros(12); // One loop, played forwards
    writer.u32(loop.start).u32(loop.end - 1);
    writer.zeros(8);
  }
  return writer.setU32(4, writer.length - 8).finish();
}
