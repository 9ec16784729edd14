import { splitPath } from '../../base/paths.ts';
import { type ClassicMaterial, describeUnusedMaps } from '../../media/mesh/classic-material.ts';
import type { Model } from '../../media/mesh/model.ts';
import { readMtl } from '../../media/mesh/obj/mtl.ts';
import { findObjMaterials } from '../../media/mesh/obj/parse.ts';
import { readObj } from '../../media/mesh/obj/read.ts';
import type { PlanContext, ReadContext } from '../../plugin/plugin.ts';
import { locateMaps } from './classic-maps.ts';
import type { ModelSource, TextureReference } from './load.ts';
import { findLoose } from './references.ts';

async function readMaterials({ path, bytes }: ModelSource, context: ReadContext, onLibrary?: (path: string) => void) {
  const { libraries, used } = findObjMaterials(bytes);
  const byName = new Map<string, { material: ClassicMaterial; from: string }>();
  // One statement may list several files, and a file's name may hold spaces.
  for (const name of libraries.flatMap((statement) => statement.replaceAll('"', '').split(/(?<=\.mtl)\s+/i))) {
    if (name.startsWith('#')) break;
    const from = await findLoose(context, 'material library', name, path);
    onLibrary?.(from);
    for (const material of readMtl(await context.read(from), from)) {
      if (!byName.has(material.name)) byName.set(material.name, { material, from });
    }
  }
  const located = await locateMaps(
    [...byName.values()].filter(({ material }) => used.has(material.name)),
    context,
  );
  return { ...located, used, materials: [...byName.values()].map(({ material }) => material) };
}

export async function inspect(source: ModelSource, context: PlanContext): Promise<TextureReference[]> {
  return (await readMaterials(source, context, (path) => context.consume(path))).textures;
}

export async function load(source: ModelSource, context: ReadContext): Promise<Model> {
  const { materials, used, pathOf } = await readMaterials(source, context);
  const unused = describeUnusedMaps(materials.filter(({ name }) => used.has(name)));
  if (unused) context.warn(unused);
  return readObj(source.bytes, {
    name: splitPath(source.path).stem,
    materials,
    pathOf,
    warn: (text) => context.warn(text),
  });
}
