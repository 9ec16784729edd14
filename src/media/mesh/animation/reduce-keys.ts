import { allocate } from '../allocate.ts';
import { blendKeys, distanceToKey, type Track } from './track.ts';

/** Checking a gap costs its length, so an unbounded one would make long, straight tracks quadratic. */
const MAX_GAP = 64;

/** Whether no key is further than `maxError` from `value`. */
export function staysAt(track: Track, value: ArrayLike<number>, maxError: number): boolean {
  if (track.interpolation === 'CUBICSPLINE') return false;
  for (let key = 0; key < track.times.length; key++) if (!(distanceToKey(track, key, value) <= maxError)) return false;
  return true;
}

/**
 * Drops the keys that the remaining ones reproduce within `maxError` (see `distanceToKey`).
 * The first and last always stay, so a clip keeps its length. `CUBICSPLINE` tracks are returned as they are.
 */
export function reduceKeys(track: Track, maxError: number): Track {
  const { times, values, width } = track;
  const last = times.length - 1;
  if (track.interpolation === 'CUBICSPLINE' || last < 2) return track;
  const kept = [0];
  if (!staysAt(track, values, maxError / 2)) {
    const blend = allocate(Float32Array, width);
    for (let key = 1, from = 0; key < last; key++) {
      if (key - from < MAX_GAP && canBridge(track, from, key + 1, maxError, blend)) continue;
      kept.push(key);
      from = key;
    }
  }
  kept.push(last);
  if (kept.length === times.length) return track;
  const reduced = {
    ...track,
    times: allocate(Float32Array, kept.length),
    values: allocate(Float32Array, kept.length * width),
  };
  for (let key = 0; key < kept.length; key++) {
    reduced.times[key] = times[kept[key]];
    for (let i = 0; i < width; i++) reduced.values[key * width + i] = values[kept[key] * width + i];
  }
  return reduced;
}

function canBridge(track: Track, from: number, to: number, maxError: number, blend: Float32Array): boolean {
  const { times } = track;
  const holds = track.interpolation === 'STEP';
  for (let key = to - 1; key > from; key--) {
    blendKeys(track, from, to, holds ? 0 : (times[key] - times[from]) / (times[to] - times[from]), blend);
    if (!(distanceToKey(track, key, blend) <= maxError)) return false;
  }
  return true;
}
