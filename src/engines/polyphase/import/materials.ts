import * as v from 'valibot';
import { KilnError } from '../../../base/errors.ts';
import { splitPath } from '../../../base/paths.ts';
import type { Material as SourceMaterial } from '../../../media/mesh/gltf/schema.ts';
import type { Model } from '../../../media/mesh/model.ts';
import { imagesOfTexture } from '../../../media/mesh/texture-roles.ts';
import type { Context } from '../../../plugin/plugin.ts';
import { importTexture } from '../cook-texture.ts';
import { cookedIn } from '../cooked.ts';
import { encodeMaterial, type Material } from '../oct/material.ts';
import { identityOf, OctReader, typeIdOf } from '../oct/stream.ts';
import type { OctSettings } from '../settings.ts';

const BLENDS = { OPAQUE: 'opaque', MASK: 'masked', BLEND: 'translucent' } as const;
const GL = { nearest: 9728, clamp: 33071, mirror: 33648 };

const pair = (fallback: number) => v.optional(v.tuple([v.number(), v.number()]), [fallback, fallback]);
const uvTransform = v.object({ offset: pair(0), scale: pair(1), texCoord: v.optional(v.number()) });

/** The first of several parts keeps the plain name. */
export const numbered = (name: string, index: number) => (index === 0 ? name : `${name}_${index}`);

function convertMaterial(source: SourceMaterial, texture: string | undefined): Material {
  const { baseColorFactor: [red, green, blue, alpha] = [1, 1, 1, 1], baseColorTexture } =
    source.pbrMetallicRoughness ?? {};
  const transform = v.safeParse(uvTransform, baseColorTexture?.extensions?.KHR_texture_transform ?? {});
  if (!transform.success) throw new KilnError('a texture transform is malformed');
  const { offset, scale, texCoord = baseColorTexture?.texCoord } = transform.output;
  const blend = BLENDS[source.alphaMode ?? 'OPAQUE'];
  return {
    shading: source.extensions?.KHR_materials_unlit ? 'unlit' : 'lit',
    blend,
    cull: source.doubleSided ? 'none' : 'back',
    texture,
    uvMap: texCoord === 1 ? 1 : 0,
    // The engine adds its offset before it scales, and glTF after.
    uvOffset: offset.map((shift, axis) => shift / (scale[axis] || 1)),
    uvScale: scale,
    color: [red, green, blue, blend === 'opaque' ? 1 : alpha],
    maskCutoff: source.alphaCutoff,
  };
}

async function isTexture(file: string, context: Context): Promise<boolean> {
  return new OctReader(await context.read(file)).header().typeId === typeIdOf('Texture');
}

/** Makes `M_<name>` for each of `used`, numbers into the model's materials, and `T_<name>` for their images. */
export async function importMaterials(
  model: Model,
  used: number[],
  name: string,
  settings: OctSettings,
  context: Context,
) {
  const { materials = [], textures = [], samplers = [] } = model.json;
  const made: [string, Uint8Array][] = [];
  const ownTextures = new Map<number, string>();

  const textureName = async (index: number): Promise<string | undefined> => {
    const [number] = imagesOfTexture(textures[index] ?? {});
    const image = model.images[number];
    if (!image) return undefined;
    if (image.path !== undefined && context.exists(image.path)) {
      // A file that is an asset in its own right is shared with every other model that uses it.
      const entry = await context.resolve(image.path);
      const [cooked] = cookedIn(entry);
      if (cooked) return splitPath(cooked.file).stem;
      const { imported_as: editorFile } = entry.meta;
      if (typeof editorFile === 'string' && (await isTexture(editorFile, context))) return splitPath(editorFile).stem;
    }
    if (!ownTextures.has(number)) {
      const own = numbered(`T_${name}`, ownTextures.size);
      const { wrapS, magFilter } = samplers[textures[index].sampler ?? -1] ?? {};
      const wrap = wrapS === GL.clamp ? 'clamp' : wrapS === GL.mirror ? 'mirror' : settings.wrap;
      const filter = magFilter === GL.nearest ? 'nearest' : settings.filter;
      const file = {
        bytes: image.bytes ?? (await context.read(image.path)),
        extension: splitPath(image.path ?? '').extension,
      };
      made.push([own, await importTexture(file, identityOf(own), { ...settings, wrap, filter }, context)]);
      ownTextures.set(number, own);
    }
    return ownTextures.get(number);
  };

  const names = new Map<number, string>();
  for (const index of used) {
    const slot = materials[index].pbrMetallicRoughness?.baseColorTexture;
    const material = convertMaterial(materials[index], slot && (await textureName(slot.index)));
    const own = numbered(`M_${name}`, names.size);
    made.push([own, encodeMaterial(identityOf(own), material)]);
    names.set(index, own);
  }
  return { names, made };
}
