import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { silentChannels } from './sound.ts';

/** A 4-bit encoding that starts afresh in each block. */
export interface Adpcm {
  /** Frames in a block of this many bytes. The last block of a file may be short. */
  framesIn(bytes: number, channelCount: number): number;
  decodeBlock(block: ByteReader, channels: Float32Array[]): void;
}

const FULL_SCALE = 2 ** 15;
const clampSample = (value: number) => Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, value));

const IMA_STEPS = [
  7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
  130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
  1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484,
  7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const IMA_INDEX_CHANGES = [-1, -1, -1, -1, 2, 4, 6, 8];
const clampIndex = (index: number) => Math.max(0, Math.min(IMA_STEPS.length - 1, index));

export const IMA_ADPCM: Adpcm = {
  framesIn: (bytes, channelCount) => Math.max(0, 8 * Math.floor(bytes / (4 * channelCount)) - 7),
  decodeBlock(block, channels) {
    const states = channels.map((samples) => ({ samples, value: block.i16(), index: clampIndex(block.u16() & 255) }));
    for (const { samples, value } of states) samples[0] = value / FULL_SCALE;
    // The channels take turns, eight samples at a time.
    for (let frame = 1; frame < channels[0].length; frame += 8) {
      for (const state of states) {
        for (let offset = 0, codes = block.u32(); offset < 8; offset++, codes >>>= 4) {
          const step = IMA_STEPS[state.index];
          const change = (step >> 3) + (codes & 4 && step) + (codes & 2 && step >> 1) + (codes & 1 && step >> 2);
          state.value = clampSample(codes & 8 ? state.value - change : state.value + change);
          state.index = clampIndex(state.index + IMA_INDEX_CHANGES[codes & 7]);
          state.samples[frame + offset] = state.value / FULL_SCALE;
        }
      }
    }
  },
};

const MS_ADAPTATION = [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];
const MS_LAST_WEIGHTS = [256, 512, 0, 192, 240, 460, 392];
const MS_OLDER_WEIGHTS = [0, -256, 0, 64, 0, -208, -232];

export const MICROSOFT_ADPCM: Adpcm = {
  framesIn: (bytes, channelCount) => (bytes < 7 * channelCount ? 0 : Math.floor((2 * bytes) / channelCount) - 12),
  decodeBlock(block, channels) {
    const predictors = channels.map(() => block.u8());
    if (Math.max(...predictors) >= MS_LAST_WEIGHTS.length) throw new KilnError('the WAV has a damaged ADPCM block');
    const steps = channels.map(() => block.i16());
    for (const frame of [1, 0]) for (const samples of channels) samples[frame] = block.i16() / FULL_SCALE;
    let position = 0;
    let pair = 0;
    for (let frame = 2; frame < channels[0].length; frame++) {
      for (let channel = 0; channel < channels.length; channel++) {
        pair = position++ % 2 === 0 ? block.u8() : pair << 4;
        const code = (pair >> 4) & 15;
        const samples = channels[channel];
        const predictor = predictors[channel];
        const guess =
          samples[frame - 1] * MS_LAST_WEIGHTS[predictor] + samples[frame - 2] * MS_OLDER_WEIGHTS[predictor];
        const value = Math.trunc((guess * FULL_SCALE) / 256) + ((code ^ 8) - 8) * steps[channel];
        samples[frame] = clampSample(value) / FULL_SCALE;
        steps[channel] = Math.max(16, (MS_ADAPTATION[code] * steps[channel]) >> 8);
      }
    }
  },
};

export function adpcmFrames(codec: Adpcm, bytes: number, channelCount: number, blockSize: number): number {
  const inWholeBlocks = Math.floor(bytes / blockSize) * codec.framesIn(blockSize, channelCount);
  return inWholeBlocks + codec.framesIn(bytes % blockSize, channelCount);
}

export function decodeAdpcm(codec: Adpcm, data: Uint8Array, channelCount: number, blockSize: number): Float32Array[] {
  const channels = silentChannels(channelCount, adpcmFrames(codec, data.length, channelCount, blockSize));
  for (let offset = 0, frame = 0; frame < channels[0].length; offset += blockSize) {
    const block = data.subarray(offset, offset + blockSize);
    const end = frame + codec.framesIn(block.length, channelCount);
    codec.decodeBlock(
      new ByteReader(block, 'WAV'),
      channels.map((samples) => samples.subarray(frame, end)),
    );
    frame = end;
  }
  return channels;
}
