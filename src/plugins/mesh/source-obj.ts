import { splitPath } from '../../base/paths.ts';
import { type ClassicMaterial, describeUnusedMaps } from '../../media/mesh/classic-material.ts';
import type { Model } from '../../media/mesh/model.ts';
import { materialFinder, readMtl } from '../../media/mesh/obj/mtl.ts';
import { findObjMaterials } from '../../media/mesh/obj/parse.ts';
import { readObj } from '../../media/mesh/obj/read.ts';
import type { PlanContext, ReadContext } from '../../plugin/plugin.ts';
import { locateMaps } from './classic-maps.ts';
import type { ModelSource, TextureReference } from './load.ts';
import { findLoose } from './references.ts';

async function readMaterials({ path, bytes }: ModelSource, context: ReadContext, onLibrary?: (path: string) => void) {
  const { libraries, used } = findObjMaterials(bytes);
  const defined: { material: ClassicMaterial; from: string }[] = [];
  // One statement may list several files, and a file's name may hold spaces.
  for (const name of libraries.flatMap((statement) => statement.replaceAll('"', '').split(/(?<=\.mtl)\s+/i))) {
    if (name.startsWith('#')) break;
    const from = await findLoose(context, 'material library', name, path);
    onLibrary?.(from);
    for (const material of readMtl(await context.read(from), from)) defined.push({ material, from });
  }
  const materialNamed = materialFinder(defined.map(({ material }) => material));
  const materials = new Set([...used].flatMap((name) => materialNamed(name) ?? []));
  const missing = libraries.length > 0 ? [...used].filter((name) => name && !materialNamed(name)) : [];
  const located = await locateMaps(
    defined.filter(({ material }) => materials.has(material)),
    context,
  );
  return { ...located, materialNamed, materials, missing };
}

export async function inspect(source: ModelSource, context: PlanContext): Promise<TextureReference[]> {
  return (await readMaterials(source, context, (path) => context.consume(path))).textures;
}

export async function load(source: ModelSource, context: ReadContext): Promise<Model> {
  const { materialNamed, materials, missing, pathOf } = await readMaterials(source, context);
  for (const name of missing) context.warn(`material "${name}" is in no MTL file of this model, so it is plain white`);
  for (const { name, opacity } of materials) {
    if (opacity === 0) context.warn(`material "${name}" has "d 0", which makes it invisible`);
  }
  const unused = describeUnusedMaps([...materials]);
  if (unused) context.warn(unused);
  return readObj(source.bytes, { name: splitPath(source.path).stem, materialNamed, pathOf });
}
