import { floatsOf } from '../accessor.ts';
import type { Animation, AnimationSampler, Channel, Interpolation } from '../gltf/schema.ts';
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

/** The time of a sampler's last key, in seconds. */
export function endOf({ accessors }: Model, { input }: AnimationSampler): number {
  const times = accessors[input].array;
  return times[times.length - 1];
}

export function durationOf(model: Model, { samplers }: Animation): number {
  return samplers.reduce((duration, sampler) => Math.max(duration, endOf(model, sampler)), 0);
}
