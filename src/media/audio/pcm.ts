import { framesOf, type Sound, silentChannels } from './sound.ts';

export type SampleReader = (view: DataView, at: number) => number;
export type BitDepth = 8 | 16 | 24 | 32;

/** By bytes per sample. */
export const INTEGER_READERS: Record<number, SampleReader | undefined> = {
  1: (view, at) => (view.getUint8(at) - 128) / 2 ** 7,
  2: (view, at) => view.getInt16(at, true) / 2 ** 15,
  3: (view, at) => ((view.getInt8(at + 2) << 16) | view.getUint16(at, true)) / 2 ** 23,
  4: (view, at) => view.getInt32(at, true) / 2 ** 31,
};

/** One NaN would spread through a filter and silence the whole sound. */
const finite = (value: number) => (Math.abs(value) < 2 ** 32 ? value : 0);

export const FLOAT_READERS: Record<number, SampleReader | undefined> = {
  4: (view, at) => finite(view.getFloat32(at, true)),
  8: (view, at) => finite(view.getFloat64(at, true)),
};

export const readALaw: SampleReader = (view, at) => {
  const code = view.getUint8(at) ^ 0x55;
  const exponent = (code >> 4) & 7;
  const mantissa = ((code & 15) << 4) + 8;
  const magnitude = exponent === 0 ? mantissa : (mantissa + 256) << (exponent - 1);
  return (code & 0x80 ? magnitude : -magnitude) / 2 ** 15;
};

export const readMuLaw: SampleReader = (view, at) => {
  const code = ~view.getUint8(at);
  const magnitude = ((((code & 15) << 3) + 132) << ((code >> 4) & 7)) - 132;
  return (code & 0x80 ? -magnitude : magnitude) / 2 ** 15;
};

/** A function of its own, so that it is optimised once for all sounds. */
function readChannel(samples: Float32Array, view: DataView, first: number, stride: number, read: SampleReader): void {
  for (let frame = 0; frame < samples.length; frame++) samples[frame] = read(view, first + frame * stride);
}

export function deinterleave(
  data: Uint8Array,
  channelCount: number,
  width: number,
  read: SampleReader,
): Float32Array[] {
  const view = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const stride = channelCount * width;
  const channels = silentChannels(channelCount, Math.floor(data.length / stride));
  for (const [channel, samples] of channels.entries()) readChannel(samples, view, channel * width, stride, read);
  return channels;
}

function quantise(sample: number, fullScale: number): number {
  return Math.max(-fullScale, Math.min(fullScale - 1, Math.round(sample * fullScale)));
}

const WRITERS: Record<BitDepth, (view: DataView, at: number, sample: number) => void> = {
  8: (view, at, sample) => view.setUint8(at, quantise(sample, 2 ** 7) + 128),
  16: (view, at, sample) => view.setInt16(at, quantise(sample, 2 ** 15), true),
  24: (view, at, sample) => {
    const value = quantise(sample, 2 ** 23);
    view.setUint16(at, value, true);
    view.setInt8(at + 2, value >> 16);
  },
  32: (view, at, sample) => view.setFloat32(at, sample, true),
};

/** Samples as a WAV file holds them: little-endian; 8 bits are unsigned, and 32 are floating point. */
export function interleave(sound: Sound, bitDepth: BitDepth): Uint8Array {
  const width = bitDepth / 8;
  const stride = width * sound.channels.length;
  const view = new DataView(new ArrayBuffer(framesOf(sound) * stride));
  const write = WRITERS[bitDepth];
  for (const [channel, samples] of sound.channels.entries()) {
    for (let frame = 0; frame < samples.length; frame++) write(view, frame * stride + channel * width, samples[frame]);
  }
  return new Uint8Array(view.buffer);
}
