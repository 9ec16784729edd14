import { workspace } from '../kernel.ts';
import type { Track } from './track.ts';

// An error is an angle in radians for rotations, and otherwise the largest difference of a component.

/** Hands a track's values to the kernel. */
function open({ path, values, width }: Pick<Track, 'path' | 'values' | 'width'>) {
  const space = workspace();
  const address = space.put(values);
  space.loops.openTrack(address, width, Number(path === 'rotation'), space.reserve(width * 4));
  return { space, address };
}

/** Of three keys, how far the last is from the point at `fraction` between the others. */
export function strayOf(keys: Pick<Track, 'path' | 'values' | 'width'>, fraction: number): number {
  return open(keys).space.loops.strayOf(2, 0, 1, fraction);
}

/**
 * Drops the keys that the remaining ones reproduce within `maxError`.
 * The first and last always stay, so a clip keeps its length. `CUBICSPLINE` tracks are returned as they are.
 */
export function reduceKeys(track: Track, maxError: number): Track {
  const { path, interpolation, times, width } = track;
  if (interpolation === 'CUBICSPLINE' || times.length < 3) return track;
  const { space, address } = open(track);
  const timesAt = space.put(times);
  const kept = space.loops.reduceKeys(timesAt, times.length, Number(interpolation === 'STEP'), maxError);
  if (kept === times.length) return track;
  const values = space.take(address, Float32Array, kept * width);
  return { path, interpolation, times: space.take(timesAt, Float32Array, kept), values, width };
}
