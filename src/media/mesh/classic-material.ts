import { type Geometry, vertexCountOf } from './geometry.ts';
import { declareExtension } from './gltf/extensions.ts';
import type { Material, TextureInfo } from './gltf/schema.ts';
import type { Model, ModelImage } from './model.ts';
import { type TextureUse, textureSlots } from './texture-roles.ts';

export interface ClassicMap {
  /** As written in the file. */
  file: string;
  /** The image itself, if the model holds it. */
  bytes?: Uint8Array;
  clamp?: [u: boolean, v: boolean];
  /** With V running up the image. */
  offset?: number[];
  scale?: number[];
  texCoord?: number;
}

/** A material of the kind that MTL and FBX describe. Colours are linear. */
export interface ClassicMaterial {
  name: string;
  color: number[];
  emissive: number[];
  opacity: number;
  roughness: number;
  metallic: number;
  /** `color`, `emissive`, `normal` and `opacity`, and under other names the maps that glTF has no place for. */
  maps: Record<string, ClassicMap>;
}

const SLOT_ROLES = { color: 'color', emissive: 'color', normal: 'normal' } as const;
const CLAMP = 33071;

export function plainMaterial(name: string): ClassicMaterial {
  return { name, color: [1, 1, 1], emissive: [0, 0, 0], opacity: 1, roughness: 1, metallic: 0, maps: {} };
}

/** The maps that go into the model, with their uses. */
export function usedMaps({ maps }: ClassicMaterial): { map: ClassicMap; use: TextureUse }[] {
  return Object.entries(SLOT_ROLES).flatMap(([slot, role]) => (maps[slot] ? [{ map: maps[slot], use: { role } }] : []));
}

/** Says which maps of these materials are left out, if any are. */
export function describeUnusedMaps(materials: ClassicMaterial[]): string | undefined {
  const unused = materials.flatMap(({ maps }) =>
    Object.entries(maps)
      .filter(([slot, map]) => !(slot in SLOT_ROLES || (slot === 'opacity' && map.file === maps.color?.file)))
      .map(([slot, { file }]) => `${slot} "${file.split(/[\\/]/).at(-1)}"`),
  );
  if (unused.length === 0) return undefined;
  return `glTF has no separate slot for these maps, so the model does not use them: ${[...new Set(unused)].join(', ')}`;
}

/** A Blinn-Phong exponent as roughness. */
export function roughnessOfShininess(exponent: number): number {
  return (2 / (Math.max(0, exponent) + 2)) ** 0.25;
}

/** Adds the nearest metal-roughness material and returns its number. `pathOf` gives an external map's source path. */
export function addClassicMaterial(
  model: Model,
  classic: ClassicMaterial,
  pathOf: (map: ClassicMap) => string,
): number {
  const { name, maps } = classic;
  const unit = (value: number) => Math.min(1, Math.max(0, value || 0));
  const slot = (map?: ClassicMap) =>
    map && addTexture(model, map, map.bytes ? { bytes: map.bytes } : { path: pathOf(map) });
  const usesAlpha = maps.opacity !== undefined && maps.opacity.file === maps.color?.file;
  const material: Material = {
    name,
    pbrMetallicRoughness: {
      baseColorFactor: [...classic.color, classic.opacity].map(unit),
      baseColorTexture: slot(maps.color),
      metallicFactor: unit(classic.metallic),
      roughnessFactor: unit(classic.roughness),
    },
    normalTexture: slot(maps.normal),
    emissiveTexture: slot(maps.emissive),
    emissiveFactor: classic.emissive.some((value) => value > 0) ? classic.emissive.map(unit) : undefined,
    alphaMode: classic.opacity < 1 || usesAlpha ? 'BLEND' : undefined,
  };
  model.json.materials ??= [];
  return model.json.materials.push(material) - 1;
}

function addTexture(model: Model, map: ClassicMap, image: ModelImage): TextureInfo {
  const { json, images } = model;
  json.images ??= [];
  json.textures ??= [];
  let source = images.findIndex(({ path, bytes }) => path === image.path && bytes === image.bytes);
  if (source < 0) {
    source = images.push(image) - 1;
    const name = (image.path ?? map.file).split(/[\\/]/).at(-1) ?? '';
    // An embedded TGA can only be told by its name.
    json.images.push({ name, mimeType: image.bytes && `image/${name.split('.').at(-1)?.toLowerCase()}` });
  }
  let sampler: number | undefined;
  if (map.clamp?.includes(true)) {
    const [wrapS, wrapT] = map.clamp.map((clamped) => (clamped ? CLAMP : undefined));
    json.samplers ??= [];
    sampler = json.samplers.push({ wrapS, wrapT }) - 1;
  }
  const known = json.textures.findIndex((texture) => texture.source === source && texture.sampler === sampler);
  const index = known >= 0 ? known : json.textures.push({ source, sampler }) - 1;
  const info: TextureInfo = { index, texCoord: map.texCoord || undefined };
  const [u = 0, v = 0] = map.offset ?? [];
  const [width = 1, height = 1] = map.scale ?? [];
  if (u !== 0 || v !== 0 || width !== 1 || height !== 1) {
    info.extensions = { KHR_texture_transform: { offset: [u, 1 - v - height], scale: [width, height] } };
    declareExtension(json, 'KHR_texture_transform', 'optional');
  }
  return info;
}

/** Gives a geometry the texture coordinates that its material needs, as zeros, where the source had none. */
export function withNeededUvs(geometry: Geometry, material: Material | undefined): Geometry {
  const attributes = { ...geometry.attributes };
  for (const [, { texCoord = 0 }] of textureSlots(material ?? {})) {
    for (let set = 0; set <= texCoord; set++) {
      attributes[`TEXCOORD_${set}`] ??= { array: new Float32Array(vertexCountOf(geometry) * 2), type: 'VEC2' };
    }
  }
  return { ...geometry, attributes };
}
