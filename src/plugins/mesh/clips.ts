import { breathe } from '../../base/breathe.ts';
import { joinPath } from '../../base/paths.ts';
import { reduceClips } from '../../media/mesh/animation/reduce-clips.ts';
import { canStandAlone, splitClip } from '../../media/mesh/animation/split-clip.ts';
import { durationOf } from '../../media/mesh/animation/track.ts';
import type { Animation } from '../../media/mesh/gltf/schema.ts';
import type { Model } from '../../media/mesh/model.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { encodeModel } from './encode.ts';
import { loadModel, type ModelSource } from './load.ts';
import { type AnimationSettings, isOn, type MeshSettings } from './settings.ts';

const COOKED = 'model with cooked clips';

/** The model as the animation plugin left it, or as it was loaded if that plugin did not run. */
export function modelWithCookedClips(source: ModelSource, context: Context): Promise<Model> {
  return context.memo(COOKED, () => loadModel(source, context));
}

export async function cookClips(asset: Asset<AnimationSettings>, mesh: MeshSettings, context: Context): Promise<void> {
  const { reduce_keys, max_error, split } = asset.settings;
  const loaded = await loadModel(asset, context);
  if (!loaded.json.animations?.length) return;
  await breathe();
  const model = isOn(reduce_keys, mesh) ? reduceClips(loaded, max_error) : loaded;
  const kept: Animation[] = [];
  const taken = new Set<string>();
  const clips = [];
  for (const [number, clip] of (model.json.animations ?? []).entries()) {
    const name = clip.name || `clip_${number}`;
    let file: string | undefined;
    if (split && canStandAlone(clip)) {
      const bytes = await encodeModel(splitClip(model, clip), mesh);
      file = joinPath(asset.folder, context.emit(`${asset.stem}.${fileNameFor(name, taken)}.glb`, bytes));
    } else kept.push(clip);
    const duration = Number(durationOf(model, clip).toPrecision(7));
    clips.push({ name, duration, channels: clip.channels.length, file });
  }
  context.describe({ clips });
  const json = { ...model.json, animations: kept.length > 0 ? kept : undefined };
  context.memo(COOKED, async () => ({ ...model, json }));
}

/** Safe on every file system, and distinct from other clips and from levels of detail even where case is ignored. */
function fileNameFor(clipName: string, taken: Set<string>): string {
  const words = clipName.normalize().match(/[\p{L}\p{N}-]+/gu) ?? ['clip'];
  const base = [...words.join('_')].slice(0, 48).join('');
  let name = base;
  for (let copy = 2; taken.has(name.toLowerCase()) || /^lod\d$/i.test(name); copy++) name = `${base}_${copy}`;
  taken.add(name.toLowerCase());
  return name;
}
