import type { Animation, AnimationSampler, Channel } from '../gltf/schema.ts';
import { REST_POSE } from '../matrix.ts';
import { forkModel, type Model } from '../model.ts';
import { parentsOf, worldTransforms } from '../transforms.ts';
import { reduceTracks } from './reduce-tracks.ts';

/** An extension may refer to channels and samplers by number, and may animate values that are not floats. */
function isLeftAlone({ extensions, channels }: Animation): boolean {
  return !!extensions || channels.some(({ target }) => target.path === 'pointer');
}

/**
 * Drops the keys that others reproduce within `maxError`: metres in the scene, radians, or a difference in scale or
 * weight. A property that no clip ever moves from its rest value loses its tracks. One that any clip moves keeps them
 * all, because in most engines it is those tracks that put it back.
 */
export function reduceClips(source: Model, maxError: number): Model {
  const model = forkModel(source);
  const { places, accessorAt } = reduceTracks(model, { toleranceOf: tolerances(source, maxError), isLeftAlone });
  let at = 0;
  model.json.animations &&= model.json.animations.map((clip) => {
    const samplers: AnimationSampler[] = [];
    const samplerNumbers = new Map<string, number>();
    const channels: Channel[] = [];
    for (const channel of clip.channels) {
      const times = places[at++];
      const values = places[at++];
      if (times === 0) continue;
      const old = clip.samplers[channel.sampler];
      const input = accessorAt(times, 'SCALAR');
      const output = accessorAt(values, source.accessors[old.output].type);
      const interpolation = old.interpolation === 'LINEAR' ? undefined : old.interpolation;
      const key = `${input} ${output} ${interpolation} ${channel.target.path} ${old.extras || old.extensions ? at : ''}`;
      const sampler = samplerNumbers.getOrInsert(key, samplers.length);
      samplers[sampler] ??= { ...old, input, output, interpolation };
      channels.push({ ...channel, sampler });
    }
    return isLeftAlone(clip) ? clip : { ...clip, channels, samplers };
  });
  return model;
}

/** A parent's scale magnifies an error in translation, and an error in scale matters in proportion to the scale. */
function tolerances({ json }: Model, maxError: number): (channel: Channel) => number {
  const parents = parentsOf(json);
  const scales = worldTransforms(json).map((m) =>
    Math.max(...[0, 4, 8].map((i) => Math.hypot(m[i], m[i + 1], m[i + 2]))),
  );
  const ownScales = (json.nodes ?? []).map(({ scale = REST_POSE.scale }) => Math.min(1, ...scale.map(Math.abs)) || 1);
  return ({ target: { node = -1, path } }) => {
    if (path === 'translation') return maxError / Math.max(1, scales[parents[node]] ?? 1);
    return path === 'scale' ? maxError * (ownScales[node] ?? 1) : maxError;
  };
}
