import type { Material, TextureInfo } from '../../../media/mesh/gltf/schema.ts';
import { jsonText } from '../outputs.ts';

const VERSION = 1;

export function textureSlotsOf({ pbrMetallicRoughness: pbr, ...material }: Material) {
  return {
    base_color_texture: pbr?.baseColorTexture,
    metallic_roughness_texture: pbr?.metallicRoughnessTexture,
    normal_texture: material.normalTexture,
    occlusion_texture: material.occlusionTexture,
    emissive_texture: material.emissiveTexture,
  };
}

/** `pathOf` gives a texture's path from the model's folder. */
export function writeFmat(materials: Material[], pathOf: (texture: TextureInfo) => string | undefined): string {
  const describe = (material: Material) => {
    const { pbrMetallicRoughness: pbr = {} } = material;
    const slots = Object.entries(textureSlotsOf(material));
    return {
      name: material.name,
      base_color_factor: pbr.baseColorFactor ?? [1, 1, 1, 1],
      metallic_factor: pbr.metallicFactor ?? 1,
      roughness_factor: pbr.roughnessFactor ?? 1,
      normal_scale: material.normalTexture?.scale ?? 1,
      occlusion_strength: material.occlusionTexture?.strength ?? 1,
      emissive_factor: material.emissiveFactor ?? [0, 0, 0],
      ...Object.fromEntries(slots.map(([key, texture]) => [key, (texture && pathOf(texture)) ?? null])),
      alpha_mode: material.alphaMode ?? 'OPAQUE',
      alpha_cutoff: material.alphaCutoff ?? 0.5,
      double_sided: material.doubleSided ?? false,
    };
  };
  return jsonText({ version: VERSION, materials: materials.map(describe) });
}
