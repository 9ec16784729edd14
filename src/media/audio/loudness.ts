// Integrated loudness as ITU-R BS.1770 defines it.
import { framesOf, type Sound } from './sound.ts';

interface Biquad {
  b0: number;
  b1: number;
  b2: number;
  a1: number;
  a2: number;
}

const HOPS_PER_BLOCK = 4;
const HOP_SECONDS = 0.1;
const SILENCE = -70;
/** -1 dBFS, which leaves a lossy encoder room to overshoot. */
const PEAK_LIMIT = 10 ** (-1 / 20);

/** The standard's two K-weighting stages, which it gives only at 48 kHz, from their analogue prototypes. */
function weightingFilters(sampleRate: number): Biquad[] {
  const section = (frequency: number, q: number) => {
    const k = Math.tan(Math.PI * Math.min(0.49, frequency / sampleRate));
    const a0 = 1 + k / q + k * k;
    return { k, q, a0, a1: (2 * (k * k - 1)) / a0, a2: (1 - k / q + k * k) / a0 };
  };
  const { k, q, a0, a1, a2 } = section(1681.9745, 0.70717524);
  const high = 10 ** (3.9998439 / 20);
  const middle = (high ** 0.49966677 * k) / q;
  const shelf = { b0: (high + middle + k * k) / a0, b1: (2 * (k * k - high)) / a0, b2: (high - middle + k * k) / a0 };
  return [
    { ...shelf, a1, a2 },
    { ...section(38.135471, 0.50032704), b0: 1, b1: -2, b2: 1 },
  ];
}

function filterInPlace(samples: Float32Array, { b0, b1, b2, a1, a2 }: Biquad): void {
  let first = 0;
  let second = 0;
  for (let frame = 0; frame < samples.length; frame++) {
    const input = samples[frame];
    const output = b0 * input + first;
    first = b1 * input - a1 * output + second;
    second = b2 * input - a2 * output;
    samples[frame] = output;
  }
}

const toLufs = (power: number) => 10 * Math.log10(power) - 0.691;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** In LUFS; nothing for silence. A sound shorter than the standard's 400 ms block is measured as one block. */
function measureLoudness(sound: Sound): number | undefined {
  const frames = framesOf(sound);
  const hop = Math.round(sound.sampleRate * HOP_SECONDS);
  const energies: number[] = Array(Math.ceil(frames / hop)).fill(0);
  for (const samples of sound.channels) {
    const weighted = samples.slice();
    for (const filter of weightingFilters(sound.sampleRate)) filterInPlace(weighted, filter);
    for (let frame = 0; frame < frames; frame++) energies[Math.floor(frame / hop)] += weighted[frame] * weighted[frame];
  }
  const blockFrames = Math.min(frames, hop * HOPS_PER_BLOCK);
  const blocks = Array.from(
    { length: Math.floor((frames - blockFrames) / hop) + 1 },
    (_, index) => sum(energies.slice(index, index + HOPS_PER_BLOCK)) / blockFrames,
  ).filter((power) => toLufs(power) > SILENCE);
  const gate = sum(blocks) / blocks.length / 10;
  const loud = blocks.filter((power) => power > gate);
  return loud.length > 0 ? toLufs(sum(loud) / loud.length) : undefined;
}

/** Scales a sound to `target` LUFS, or as near as it gets without clipping. Silence is left alone. */
export function normaliseLoudness(sound: Sound, target: number): Sound {
  const loudness = measureLoudness(sound);
  if (loudness === undefined) return sound;
  let peak = 0;
  for (const samples of sound.channels) for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  const gain = Math.min(10 ** ((target - loudness) / 20), PEAK_LIMIT / peak);
  return { ...sound, channels: sound.channels.map((samples) => samples.map((sample) => sample * gain)) };
}
