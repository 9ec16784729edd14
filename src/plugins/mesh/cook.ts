import { breathe } from '../../base/breathe.ts';
import { once } from '../../base/once.ts';
import { joinPath } from '../../base/paths.ts';
import { sceneBounds } from '../../media/mesh/bounds.ts';
import { countGeometry } from '../../media/mesh/primitives.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import { modelWithCookedClips } from './clips.ts';
import { encodeModel } from './encode.ts';
import { cookImages, textureRequest, withImages } from './images.ts';
import { completeAttributes, makeLevel } from './levels.ts';
import { inspectModel } from './load.ts';
import type { MeshSettings } from './settings.ts';

export { cookClips } from './clips.ts';

export function inspectMesh(asset: Asset<MeshSettings>, context: PlanContext): Promise<void> {
  const embed = asset.settings.embed_textures;
  return inspectModel(asset, context, (use) => (embed ? undefined : { texture: textureRequest(use) }));
}

export async function cookMesh(asset: Asset<MeshSettings>, context: Context): Promise<void> {
  const { settings } = asset;
  const loaded = await modelWithCookedClips(asset, context);
  const complete = await completeAttributes(loaded, settings);
  // Asked for after the geometry, so that a job which waits for its textures has little left to do.
  const images = once(() => cookImages(loaded, settings.embed_textures, context));
  const lods = [];
  for (const [number, ratio] of settings.lod_levels.entries()) {
    // The first level's clips play on the others, whose nodes are the same.
    const source = number === 0 ? complete : { ...complete, json: { ...complete.json, animations: undefined } };
    await breathe();
    const { model, error } = await makeLevel(source, ratio, settings);
    await breathe();
    const name = number === 0 ? `${asset.stem}.glb` : `${asset.stem}.lod${number}.glb`;
    const file = context.emit(name, await encodeModel(withImages(model, await images()), settings), {
      main: number === 0,
    });
    const counts = countGeometry(model);
    if (number === 0) context.describe({ ...counts, bounds: sceneBounds(model) });
    lods.push({ file: joinPath(asset.folder, file), ratio, error, triangles: counts.triangles });
  }
  if (lods.length > 1 || lods[0].ratio < 1) context.describe({ lods });
}
