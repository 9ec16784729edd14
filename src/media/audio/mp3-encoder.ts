import { ByteWriter } from '../../base/bytes.ts';
import { GRANULE, mp3Kernel } from './mp3-kernel.ts';
import { framesOf, type Sound } from './sound.ts';

/** Silence put before the sound. With the filter bank's own, it makes the delay of one granule that players expect. */
const LEAD_IN = 48;
export const ENCODER_DELAY = GRANULE;
const MAX_CUTOFF = 20_000;

/** The noise level, fitted so that each quality gives files about as large as LAME's `-V` of 10 − quality does. */
function levelFor(quality: number): number {
  return -(1.4 + 0.52 * quality + 0.022 * quality * quality);
}

/** Treble that the bits cannot cover steadily is better left out. */
function cutoffFor(channelCount: number, quality: number, bitrate?: number): number {
  if (bitrate === undefined) return Math.min(MAX_CUTOFF, 12_000 + 1000 * quality);
  // Two channels share much, so they need less than twice the bits of one.
  const perChannel = channelCount === 2 ? bitrate / 1.625 : bitrate;
  return Math.min(MAX_CUTOFF, 2000 + 260 * perChannel, 14_000 + 40 * perChannel);
}

/** Lays bodies end to end in the room after the frames' heads, so that one may start in an earlier frame. */
function pourBodies(frames: Uint8Array[], headSize: number, bodies: Uint8Array): void {
  let poured = 0;
  for (const frame of frames) {
    frame.set(bodies.subarray(poured, poured + frame.length - headSize), headSize);
    poured += frame.length - headSize;
  }
}

/** The sound's MPEG frames, at a constant `bitrate` in kbit/s if there is one, or else at a constant quality. */
export function encodeFrames(sound: Sound, quality: number, bitrate?: number): Uint8Array {
  const { openEncoder, prime, encodeFrame, frameSize, memory, ...addresses } = mp3Kernel();
  const { channels, sampleRate } = sound;
  const cutoff = cutoffFor(channels.length, quality, bitrate);
  const level = levelFor(bitrate === undefined ? quality : 5);
  const headSize = openEncoder(sampleRate, channels.length, bitrate ?? 0, level, cutoff);
  const input = new Float32Array(memory.buffer, addresses.samples.value, 4 * GRANULE);
  const head = new Uint8Array(memory.buffer, addresses.head.value, headSize);
  const body = new Uint8Array(memory.buffer, addresses.body.value);
  const feed = (start: number, count: number) => {
    input.fill(0);
    for (let channel = 0; channel < channels.length; channel++) {
      const samples = channels[channel].subarray(Math.max(0, start), start + count);
      input.set(samples, channel * 2 * GRANULE + Math.max(0, -start));
    }
  };

  feed(-LEAD_IN, GRANULE);
  prime();
  const frames: Uint8Array[] = [];
  const bodies = new ByteWriter();
  const duration = sampleRate >= 32_000 ? 2 * GRANULE : GRANULE;
  // One granule more flushes a decoder's own delay.
  for (let start = 0; start < ENCODER_DELAY + framesOf(sound) + GRANULE; start += duration) {
    feed(start + GRANULE - LEAD_IN, duration);
    bodies.bytes(body.subarray(0, encodeFrame()));
    const frame = Buffer.allocUnsafe(frameSize()).fill(0);
    frame.set(head);
    frames.push(frame);
  }
  pourBodies(frames, headSize, bodies.finish());
  return Buffer.concat(frames);
}
