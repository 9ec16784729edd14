import { floatsOf } from '../accessor.ts';
import type { Animation, Channel, Interpolation } from '../gltf/schema.ts';
import type { Model } from '../model.ts';

/** The keys of one animated property. */
export interface Track {
  /** `translation`, `rotation`, `scale` or `weights`. */
  path: string;
  interpolation: Interpolation;
  times: Float32Array;
  /** `width` numbers a key. `CUBICSPLINE` has three times as many: in-tangent, value, out-tangent. */
  values: Float32Array;
  width: number;
}

export function trackOf({ accessors }: Model, animation: Animation, channel: Channel): Track {
  const { input, output, interpolation = 'LINEAR' } = animation.samplers[channel.sampler];
  const times = floatsOf(accessors[input]);
  const values = floatsOf(accessors[output]);
  const width = values.length / times.length / (interpolation === 'CUBICSPLINE' ? 3 : 1);
  return { path: channel.target.path, interpolation, times, values, width };
}

/** The time of a clip's last key, in seconds. */
export function durationOf({ accessors }: Model, { samplers }: Animation): number {
  let duration = 0;
  for (const { input } of samplers) {
    const times = accessors[input].array;
    duration = Math.max(duration, times[times.length - 1]);
  }
  return duration;
}

/** Writes into `result` the linear blend of two keys; for rotations, along the shorter arc. */
export function blendKeys(track: Track, from: number, to: number, fraction: number, result: Float32Array): void {
  const { values, width } = track;
  const a = from * width;
  const b = to * width;
  let weightA = 1 - fraction;
  let weightB = fraction;
  if (track.path === 'rotation') {
    let cosine = 0;
    for (let i = 0; i < 4; i++) cosine += values[a + i] * values[b + i];
    if (Math.abs(cosine) < 0.99999) {
      const angle = Math.acos(Math.abs(cosine));
      const sine = Math.sin(angle);
      weightA = Math.sin(weightA * angle) / sine;
      weightB = Math.sin(weightB * angle) / sine;
    }
    if (cosine < 0) weightB = -weightB;
  }
  for (let i = 0; i < width; i++) result[i] = values[a + i] * weightA + values[b + i] * weightB;
}

/** How far `value` is from one key: an angle in radians for rotations, otherwise the largest difference of a component. */
export function distanceToKey({ path, values, width }: Track, key: number, value: ArrayLike<number>): number {
  const at = key * width;
  if (path === 'rotation') {
    let apart = 0;
    let apartIfFlipped = 0;
    for (let i = 0; i < 4; i++) {
      apart += (value[i] - values[at + i]) ** 2;
      apartIfFlipped += (value[i] + values[at + i]) ** 2;
    }
    // The chord stays exact for the tiny angles that matter here, where an arc cosine would not.
    return 2 * Math.sqrt(Math.min(apart, apartIfFlipped));
  }
  let largest = 0;
  for (let i = 0; i < width; i++) largest = Math.max(largest, Math.abs(value[i] - values[at + i]));
  return largest;
}
