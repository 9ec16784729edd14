import { reduceKeys } from '../../media/mesh/animation/reduce-keys.ts';
import { resampleToLinear } from '../../media/mesh/animation/resample.ts';
import { durationOf, type Track, trackOf } from '../../media/mesh/animation/track.ts';
import type { Animation } from '../../media/mesh/gltf/schema.ts';
import type { Model } from '../../media/mesh/model.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { loadModel } from '../../plugins/mesh/load.ts';
import { type Clip, PATHS, writeFanim } from './formats/fanim.ts';
import { checkLimit, NAME_BYTES, shortName } from './formats/fields.ts';
import { baseOf, emitFile, emitModelSidecar, jsonText } from './outputs.ts';
import type { AnimationSettings } from './settings.ts';

const MAX_CLIPS = 256;
const MAX_CHANNELS = 512;
const MAX_KEYS = 65536;
const MAX_COMPONENTS = 8;
const MAX_PATH_BYTES = 255;

function fitTrack(source: Track, clip: string, maxError: number): Track {
  checkLimit(source.width, MAX_COMPONENTS, `morph weights in the clip "${clip}"`, 'remove some morph targets');
  const linear = resampleToLinear(source, maxError);
  const track = linear.times.length > MAX_KEYS ? reduceKeys(linear, maxError) : linear;
  checkLimit(track.times.length, MAX_KEYS, `keys in a channel of the clip "${clip}"`, 'raise max_error, or split it');
  return track;
}

function cookClip(model: Model, animation: Animation, name: string, maxError: number, context: Context): Clip {
  const held = animation.channels.filter(({ target }) => PATHS.includes(target.path));
  if (held.length < animation.channels.length) {
    context.warn(`the clip "${name}" animates properties that a .fanim cannot; those channels are left out`);
  }
  checkLimit(held.length, MAX_CHANNELS, `channels in the clip "${name}"`, 'export it without those that stay still');
  const users = [...new Map(held.map((channel) => [channel.sampler, channel])).values()];
  users.sort((a, b) => a.sampler - b.sampler);
  return {
    name,
    duration: durationOf(model, animation),
    samplers: users.map((channel) => fitTrack(trackOf(model, animation, channel), name, maxError)),
    channels: held.map(({ target: { node = -1, path }, sampler }) => ({
      node,
      path,
      sampler: users.findIndex((user) => user.sampler === sampler),
    })),
  };
}

function keyFor(name: string, taken: ReadonlyMap<string, unknown>): string {
  const base = (name.match(/[a-z0-9]+/gi) ?? ['clip']).join('_').toLowerCase();
  let key = base;
  for (let copy = 1; taken.has(key); copy++) key = `${base.slice(0, NAME_BYTES - `_${copy}`.length)}_${copy}`;
  return key;
}

const seconds = ({ duration }: Clip) => Number(duration.toFixed(6));

function emitSplit(asset: Asset<unknown>, clips: Clip[], context: Context) {
  const listed = new Map<string, object>();
  const dependencies = clips.map((clip) => {
    const key = keyFor(clip.name, listed);
    const path = emitFile(context, `${baseOf(asset)}/${key}.fanim`, writeFanim([clip]));
    const file = context.link(path);
    checkLimit(Buffer.byteLength(file), MAX_PATH_BYTES, `bytes in the path "${file}"`, "shorten the model's name");
    listed.set(key, { file, duration: seconds(clip), loop: false, tags: [] });
    return path;
  });
  const set = { version: 1, model: asset.stem, clips: Object.fromEntries(listed) };
  return { output: emitFile(context, `${baseOf(asset)}.fanims`, jsonText(set)), dependencies };
}

export async function cookAnimation(asset: Asset<AnimationSettings>, context: Context): Promise<void> {
  const model = await loadModel(asset, context);
  const { animations = [] } = model.json;
  checkLimit(animations.length, MAX_CLIPS, 'clips', 'split the file');
  const clips = animations.map((animation, number) => {
    const name = shortName(animation.name || `Animation_${number}`, context.warn);
    return cookClip(model, animation, name, asset.settings.max_error, context);
  });
  const files = asset.settings.split
    ? emitSplit(asset, clips, context)
    : { output: emitFile(context, `${baseOf(asset)}.fanim`, writeFanim(clips)), dependencies: [] };
  emitModelSidecar(asset, context, 'animation', {
    ...files,
    format_version: 1,
    clip_count: clips.length,
    clips: clips.map((clip) => ({
      name: clip.name,
      duration: seconds(clip),
      sampler_count: clip.samplers.length,
      channel_count: clip.channels.length,
      total_keyframes: clip.samplers.reduce((sum, { times }) => sum + times.length, 0),
    })),
  });
}
