import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTool, runTool } from './system.js';

const SEGMENT = 1024;
/** Segments under -60 dBFS do not count, and none counts for more than 60 dB. */
const QUIETEST = 1e-6 * SEGMENT;
const BEST = 60;

export const ffmpeg = (...args) => runTool(findTool('ffmpeg'), ['-v', 'error', ...args]);

/**
 * Each file's interleaved samples, by way of `folder`. One process decodes them all, as starting FFmpeg costs more
 * than its work. `before` and `after` give a file's input and output options.
 */
export function decodeAll(paths, folder, { before = () => [], after = () => [] } = {}) {
  ffmpeg(
    '-y',
    ...paths.flatMap((path) => [...before(path), '-i', path]),
    ...paths.flatMap((path, index) => ['-map', `${index}:a`, ...after(path), '-f', 'f32le', join(folder, `${index}`)]),
  );
  return paths.map((_, index) => new Float32Array(new Uint8Array(readFileSync(join(folder, `${index}`))).buffer));
}

/** The gain that brings a decoded sound nearest to its original. LAME turns a sound down a little, which is not noise. */
function bestGain(original, decoded) {
  let product = 0;
  let energy = 0;
  for (let at = 0; at < Math.min(original.length, decoded.length); at++) {
    product += original[at] * decoded[at];
    energy += decoded[at] ** 2;
  }
  return energy > 0 ? product / energy : 1;
}

/** The mean signal-to-noise ratio in dB over all the segments of `[original, decoded]` pairs. */
export function segmentalSnr(pairs) {
  const ratios = [];
  for (const [original, decoded] of pairs) {
    const gain = bestGain(original, decoded);
    for (let start = 0; start + SEGMENT <= Math.min(original.length, decoded.length); start += SEGMENT) {
      let signal = 0;
      let noise = 0;
      for (let at = start; at < start + SEGMENT; at++) {
        signal += original[at] ** 2;
        noise += (original[at] - gain * decoded[at]) ** 2;
      }
      if (signal > QUIETEST) ratios.push(Math.min(BEST, 10 * Math.log10(signal / noise)));
    }
  }
  return ratios.reduce((sum, ratio) => sum + ratio, 0) / ratios.length;
}
