import { describeUnusedMaps } from '../../media/mesh/classic-material.ts';
import { readFbxDocument } from '../../media/mesh/fbx/document.ts';
import { readFbxMaterials } from '../../media/mesh/fbx/materials.ts';
import { readFbx } from '../../media/mesh/fbx/read.ts';
import type { Model } from '../../media/mesh/model.ts';
import type { PlanContext, ReadContext } from '../../plugin/plugin.ts';
import { locateMaps } from './classic-maps.ts';
import type { ModelSource, TextureReference } from './load.ts';

async function readMaterials({ path, bytes }: ModelSource, context: ReadContext) {
  const document = readFbxDocument(bytes);
  const materials = readFbxMaterials(document);
  const described = [...materials.values()].map((material) => ({ material, from: path }));
  return { document, materials, ...(await locateMaps(described, context)) };
}

export async function inspect(source: ModelSource, context: PlanContext): Promise<TextureReference[]> {
  return (await readMaterials(source, context)).textures;
}

export async function load(source: ModelSource, context: ReadContext): Promise<Model> {
  const { document, materials, pathOf } = await readMaterials(source, context);
  const unused = describeUnusedMaps([...materials.values()]);
  if (unused) context.warn(unused);
  return readFbx(document, { materials, pathOf, warn: (text) => context.warn(text) });
}
