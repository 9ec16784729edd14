import type { Gltf, Material, Texture, TextureInfo } from './gltf/schema.ts';

/** What materials use an image for, in the texture plugin's setting names. */
export type TextureUse = { role: 'color' | 'data' | 'normal'; alpha_cutoff?: number };

/** The slots that glTF and its material extensions read as sRGB. */
const COLOR_SLOT = /(color|diffuse|emissive|specularGlossiness)Texture$/i;

/** The images of a texture: its plain source, and those that extensions such as `EXT_texture_webp` offer. */
export function imagesOfTexture({ source, extensions = {} }: Texture): number[] {
  return [source, ...Object.values(extensions).map((extension) => extension.source)].filter(
    (image) => typeof image === 'number',
  );
}

/** Every texture slot of a material, those in extensions included, by the slot's name. */
export function textureSlots(material: Material): [string, TextureInfo][] {
  const slotsIn = (holder: object): [string, TextureInfo][] =>
    Object.entries(holder).flatMap(([key, value]) => {
      if (typeof value !== 'object' || value === null || key === 'extras') return [];
      return key.endsWith('Texture') && 'index' in value ? [[key, value]] : slotsIn(value);
    });
  return slotsIn(material);
}

/** By image. One that is used in two ways, or in none that is known, counts as data, which is the role that alters it least. */
export function textureUses({ materials = [], textures = [], images = [] }: Gltf): TextureUse[] {
  const uses = new Map<number, TextureUse>();
  for (const material of materials) {
    for (const [slot, { index }] of textureSlots(material)) {
      const role = /normalTexture$/i.test(slot) ? 'normal' : COLOR_SLOT.test(slot) ? 'color' : 'data';
      const cutoff = material.alphaMode === 'MASK' && slot === 'baseColorTexture' ? (material.alphaCutoff ?? 0.5) : 0;
      for (const image of imagesOfTexture(textures[index] ?? {})) {
        const use = uses.get(image) ?? { role };
        if (use.role !== role) use.role = 'data';
        if (cutoff > 0 && cutoff < 1) use.alpha_cutoff ??= cutoff;
        uses.set(image, use);
      }
    }
  }
  return images.map((_, image) => uses.get(image) ?? { role: 'data' });
}
