import { type ClassicMap, type ClassicMaterial, usedMaps } from '../../media/mesh/classic-material.ts';
import type { ReadContext } from '../../plugin/plugin.ts';
import type { TextureReference } from './load.ts';
import { findLoose } from './references.ts';

export interface LocatedMaps {
  textures: TextureReference[];
  pathOf(map: ClassicMap): string;
}

/** Finds the external images of MTL or FBX materials. `from` is the source that describes each material. */
export async function locateMaps(
  materials: { material: ClassicMaterial; from: string }[],
  context: ReadContext,
): Promise<LocatedMaps> {
  const paths = new Map<ClassicMap, string>();
  const uses = new Map<string, TextureReference['use']>();
  for (const { material, from } of materials) {
    for (const { map, use } of usedMaps(material).filter((used) => !used.map.bytes)) {
      const path = await findLoose(context, 'texture', map.file, from);
      paths.set(map, path);
      uses.set(path, (uses.get(path) ?? use).role === use.role ? use : { role: 'data' });
    }
  }
  return { textures: [...uses].map(([path, use]) => ({ path, use })), pathOf: (map) => paths.get(map) as string };
}
