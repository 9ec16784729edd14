import type { Animation, AnimationSampler, Channel } from '../gltf/schema.ts';
import { REST_POSE } from '../matrix.ts';
import { forkModel, type Model } from '../model.ts';
import { sharingAccessors } from '../share.ts';
import { parentsOf, worldTransforms } from '../transforms.ts';
import { reduceKeys, staysAt } from './reduce-keys.ts';
import { endOf, trackOf } from './track.ts';

type PosePath = keyof typeof REST_POSE;

const POSE_PATHS = Object.keys(REST_POSE);

/**
 * Drops the keys that others reproduce within `maxError`: metres in the scene, radians, or a difference in scale or
 * weight. A property that no clip ever moves from its rest value loses its tracks. One that any clip moves keeps them
 * all, because in most engines it is those tracks that put it back.
 */
export function reduceClips(source: Model, maxError: number): Model {
  const { animations } = source.json;
  if (!animations) return source;
  const toleranceOf = tolerances(source, maxError);
  const moved = new Set([-1]);
  for (const clip of animations) {
    for (const channel of clip.channels) {
      const property = propertyOf(channel);
      if (!moved.has(property) && !staysAtRest(source, clip, channel, toleranceOf(channel))) moved.add(property);
    }
  }

  const model = forkModel(source);
  const store = sharingAccessors();
  const reduceClip = (clip: Animation): Animation => {
    // An extension may refer to channels and samplers by number, and may animate values that are not floats.
    if (clip.extensions || clip.channels.some(({ target }) => target.path === 'pointer')) return clip;
    const longest = longestChannel(source, clip);
    const samplers: AnimationSampler[] = [];
    const samplerNumbers = new Map<string, number>();
    const channels: Channel[] = [];
    clip.channels.forEach((channel, i) => {
      if (i !== longest && !moved.has(propertyOf(channel))) return;
      const old = clip.samplers[channel.sampler];
      const track = reduceKeys(trackOf(source, clip, channel), toleranceOf(channel));
      const input = store(model, { array: track.times, type: 'SCALAR' });
      const output = store(model, { array: track.values, type: source.accessors[old.output].type });
      const interpolation = track.interpolation === 'LINEAR' ? undefined : track.interpolation;
      const key = `${input} ${output} ${interpolation} ${track.path} ${old.extras || old.extensions ? i : ''}`;
      const sampler = samplerNumbers.getOrInsert(key, samplers.length);
      samplers[sampler] ??= { ...old, input, output, interpolation };
      channels.push({ ...channel, sampler });
    });
    return { ...clip, channels, samplers };
  };
  model.json.animations = animations.map(reduceClip);
  return model;
}

/** The first channel that lasts as long as its clip. It always stays, so that the clip keeps its length. */
function longestChannel(model: Model, { channels, samplers }: Animation): number {
  const ends = channels.map(({ sampler }) => endOf(model, samplers[sampler]));
  return ends.indexOf(ends.reduce((a, b) => Math.max(a, b), 0));
}

/** A number for a node's translation, rotation or scale. Every other kind of target is -1, and counts as moved. */
function propertyOf({ target: { node, path } }: Channel): number {
  const index = POSE_PATHS.indexOf(path);
  return node === undefined || index < 0 ? -1 : node * 3 + index;
}

function staysAtRest(model: Model, clip: Animation, channel: Channel, tolerance: number): boolean {
  const node = model.json.nodes?.[channel.target.node ?? -1];
  if (!node || channel.extras || channel.extensions) return false;
  const path = channel.target.path as PosePath;
  return staysAt(trackOf(model, clip, channel), node[path] ?? REST_POSE[path], tolerance);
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
