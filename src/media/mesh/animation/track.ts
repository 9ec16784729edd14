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
