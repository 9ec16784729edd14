import { splitPath } from '../../base/paths.ts';
import type { Model } from '../../media/mesh/model.ts';
import type { TextureUse } from '../../media/mesh/texture-roles.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import { inspectModel, loadModel } from '../../plugins/mesh/load.ts';
import type { MeshSettings } from './settings.ts';

/** The role alone, since each different request would give an image a second name. */
export const textureRequest = ({ role }: TextureUse) => ({ texture: { role } });

/** Forge reads only an OBJ's shape, so its projects need not have the MTL files and their images. */
const isShapeOnly = ({ extension, settings }: Asset<MeshSettings>) => extension === '.obj' && !settings.obj_materials;

export async function inspectMesh(asset: Asset<MeshSettings>, context: PlanContext): Promise<void> {
  if (!isShapeOnly(asset)) await inspectModel(asset, context, textureRequest);
}

export async function loadMesh(asset: Asset<MeshSettings>, context: Context): Promise<Model> {
  if (!isShapeOnly(asset)) return loadModel(asset, context);
  const { findObjMaterials } = await import('../../media/mesh/obj/parse.ts');
  const { readObj } = await import('../../media/mesh/obj/read.ts');
  const { libraries, used } = findObjMaterials(asset.bytes);
  if (libraries.length > 0 && used.size > 0) {
    context.warn('its materials are left out, as Forge does; obj_materials = true in [mesh] writes them to a .fmat');
  }
  const model = readObj(asset.bytes, {
    name: splitPath(asset.path).stem,
    materialNamed: () => undefined,
    pathOf: ({ file }) => file,
  });
  const meshes = model.json.meshes?.map((mesh) => ({
    ...mesh,
    primitives: mesh.primitives.map((primitive) => ({ ...primitive, material: undefined })),
  }));
  return { ...model, json: { ...model.json, meshes, materials: undefined } };
}
