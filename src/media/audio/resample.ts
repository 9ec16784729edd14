import { alignUp } from '../../base/bytes.ts';
import { sampleKernel, sampleSpace } from './sample-kernel.ts';
import { framesOf, type Sound, silentChannels, timingAt } from './sound.ts';

/** Windowed-sinc weights, one row for each position between two input samples. */
interface FilterBank {
  up: number;
  down: number;
  phases: number;
  taps: number;
  weights: Float32Array;
}

// Flat to 83% of the lower Nyquist frequency, and about 90 dB down beyond it.
const TAPS = 64;
const CUTOFF = 0.91;
const KAISER_BETA = 9;
/** Odd ratios, such as 44,100 to 44,101, take the nearest of this many rows. */
const MAX_PHASES = 4096;
const MAX_BANKS = 16;
/** Kept small so that the kernel is called often, and so is soon replaced by its optimised form. */
const BLOCK = 2048;

const banks = new Map<string, FilterBank>();

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

function designBank(from: number, to: number): FilterBank {
  const divisor = greatestDivisor(from, to);
  const up = to / divisor;
  const stretch = Math.max(1, from / to);
  const taps = alignUp(TAPS * stretch, 8);
  const phases = Math.min(up, Math.ceil(MAX_PHASES / stretch));
  const weights = new Float32Array(phases * taps);
  const row = sampleSpace(taps);
  for (let phase = 0; phase < phases; phase++) {
    sampleKernel().designFilter(row.byteOffset, taps, phase / phases, CUTOFF / stretch, KAISER_BETA);
    weights.set(row, phase * taps);
  }
  return { up, down: from / divisor, phases, taps, weights };
}

function bankFor(from: number, to: number): FilterBank {
  const key = `${from}:${to}`;
  const bank = banks.get(key) ?? designBank(from, to);
  if (banks.size > MAX_BANKS) banks.clear();
  banks.set(key, bank);
  return bank;
}

function filter(source: Float32Array, target: Float32Array, { up, down, phases, taps, weights }: FilterBank): void {
  const span = Math.ceil((BLOCK * down) / up) + taps + 1;
  const { convolve } = sampleKernel();
  const memory = sampleSpace(weights.length + BLOCK + span);
  const output = memory.subarray(weights.length, weights.length + BLOCK);
  const input = memory.subarray(weights.length + BLOCK, weights.length + BLOCK + span);
  memory.set(weights);
  for (let frame = 0; frame < target.length; frame += BLOCK) {
    const count = Math.min(BLOCK, target.length - frame);
    const first = Math.floor((frame * down) / up) - (taps / 2 - 1);
    input.fill(0).set(source.subarray(Math.max(0, first), first + span), Math.max(0, -first));
    convolve(
      input.byteOffset,
      output.byteOffset,
      count,
      memory.byteOffset,
      phases,
      taps,
      up,
      down,
      (frame * down) % up,
    );
    target.set(output.subarray(0, count), frame);
  }
}

/** The same sound at another rate, with no delay added. Loop points move to the nearest frame. */
export function resample(sound: Sound, sampleRate: number): Sound {
  if (sampleRate === sound.sampleRate) return sound;
  const { frames, loop } = timingAt({ ...sound, frames: framesOf(sound) }, sampleRate);
  const channels = silentChannels(sound.channels.length, frames);
  const bank = bankFor(sound.sampleRate, sampleRate);
  for (const [channel, source] of sound.channels.entries()) filter(source, channels[channel], bank);
  return { sampleRate, channels, loop };
}
