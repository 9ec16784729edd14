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

/** Whether the letters of a format's signature stand at `offset`. */
export function hasTag(bytes: Uint8Array, offset: number, tag: string): boolean {
  for (let index = 0; index < tag.length; index++) if (bytes[offset + index] !== tag.charCodeAt(index)) return false;
  return true;
}
