import type { Material, TextureInfo } from '../../media/mesh/gltf/schema.ts';
import type { MaterialValue } from './fbmesh.ts';

/** By material. A repeated name gets the material's number. */
export function materialNames(materials: Material[]): string[] {
  const names = new Set<string>();
  for (const [number, material] of materials.entries()) {
    let name = material.name || `material_${number}`;
    while (names.has(name)) name += `_${number}`;
    names.add(name);
  }
  return [...names];
}

/** `imageOf` gives the pack key of a texture. */
export async function convertMaterial(
  { pbrMetallicRoughness: pbr = {}, normalTexture, emissiveTexture, emissiveFactor = [0, 0, 0] }: Material,
  imageOf: (texture: number) => Promise<string | undefined>,
): Promise<Record<string, MaterialValue>> {
  const slot = async (info: TextureInfo | undefined, constant: MaterialValue) => {
    const texture = info && (await imageOf(info.index));
    return texture ? { texture } : constant;
  };
  return {
    albedo: await slot(pbr.baseColorTexture, pbr.baseColorFactor ?? [1, 1, 1, 1]),
    normal: await slot(normalTexture, [0, 0, 1, 1]),
    // The engine's spelling.
    emmisive: await slot(emissiveTexture, [...emissiveFactor, 1]),
    roughness: await slot(pbr.metallicRoughnessTexture, pbr.roughnessFactor ?? 1),
    metallic: await slot(pbr.metallicRoughnessTexture, pbr.metallicFactor ?? 1),
  };
}
