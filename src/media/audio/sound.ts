import { KilnError } from '../../base/errors.ts';

export type SoundFormat = 'wav' | 'flac' | 'ogg' | 'opus' | 'mp3';

/** In frames. `end` is the first frame after the loop. */
export interface Loop {
  start: number;
  end: number;
}

/** Decoded audio: one array per channel, in WAV's speaker order, with full scale at 1. */
export interface Sound {
  sampleRate: number;
  channels: Float32Array[];
  loop?: Loop;
}

/** What a file says of itself. A frame is one sample of every channel. */
export interface SoundInfo {
  format: SoundFormat;
  sampleRate: number;
  channelCount: number;
  frames: number;
  /** Bits per sample. Only lossless encodings have it. */
  bitDepth?: number;
  loop?: Loop;
}

/** A file whose structure has been checked from end to end, but whose samples have not been decoded. */
export interface SoundFile extends SoundInfo {
  decode(): Promise<Float32Array[]>;
}

/** The file may well be sound, but holds an encoding that Kiln cannot read. */
export class UnsupportedSound extends KilnError {}

export const SAMPLE_RATES = { min: 1000, max: 768_000 };
const MAX_CHANNELS = 32;
/** 2 GiB of floats: an hour and a half of stereo at 48 kHz. */
const MAX_SAMPLES = 2 ** 29;

const MP3_RATES = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
/** Opus counts time at this rate, whatever the recording's was. */
export const OPUS_RATE = 48_000;

/** The rate at which a format stores a sound of the given rate. */
export function storedRate(format: SoundFormat, sampleRate: number): number {
  if (format === 'opus') return OPUS_RATE;
  if (format === 'mp3') return MP3_RATES.find((rate) => rate >= sampleRate) ?? Math.max(...MP3_RATES);
  return format === 'ogg' ? Math.min(sampleRate, 192_000) : sampleRate;
}

export function checkLayout(sampleRate: number, channelCount: number): void {
  if (channelCount < 1 || channelCount > MAX_CHANNELS) {
    throw new KilnError(`the sound has ${channelCount} channels; it must have 1 to ${MAX_CHANNELS}`);
  }
  if (sampleRate < SAMPLE_RATES.min || sampleRate > SAMPLE_RATES.max) {
    throw new KilnError(`the sample rate is ${sampleRate} Hz; it must be ${SAMPLE_RATES.min} to ${SAMPLE_RATES.max}`);
  }
}

export function checkLength(channelCount: number, frames: number): void {
  if (channelCount * frames > MAX_SAMPLES) {
    throw new KilnError(`the sound has more than ${MAX_SAMPLES} samples, too many to convert; split it`);
  }
}

export function silentChannels(channelCount: number, frames: number): Float32Array[] {
  checkLength(channelCount, frames);
  return Array.from({ length: channelCount }, () => new Float32Array(frames));
}

export function framesOf(sound: Sound): number {
  return sound.channels[0].length;
}

export type Timing = Pick<SoundInfo, 'sampleRate' | 'frames' | 'loop'>;

/** A sound's length and loop at another rate, to the nearest frame. */
export function timingAt({ sampleRate: from, frames: length, loop }: Timing, sampleRate: number): Timing {
  const scale = (frame: number) => Math.round((frame * sampleRate) / from);
  const frames = Math.max(1, scale(length));
  if (!loop) return { sampleRate, frames };
  const start = Math.min(frames - 1, scale(loop.start));
  return { sampleRate, frames, loop: { start, end: Math.max(start + 1, scale(loop.end)) } };
}

/** Whether the letters of a format's signature stand at `offset`. */
export function hasTag(bytes: Uint8Array, offset: number, tag: string): boolean {
  for (let index = 0; index < tag.length; index++) if (bytes[offset + index] !== tag.charCodeAt(index)) return false;
  return true;
}
