import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import type { TextureInfo } from '../../media/mesh/gltf/schema.ts';
import type { Model } from '../../media/mesh/model.ts';
import { imagesOfTexture, type TextureUse, textureUses } from '../../media/mesh/texture-roles.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { emitImage } from './cook-texture.ts';
import { checkLimit, shortName } from './formats/fields.ts';
import { textureSlotsOf, writeFmat } from './formats/fmat.ts';
import { textureRequest } from './load-mesh.ts';
import { baseOf, emitFile } from './outputs.ts';
import { texture } from './plugins.ts';

const MAX_MATERIALS = 256;
const MAX_PATH_BYTES = 511;

/** An image that is no asset of its own, being embedded or in a format that Forge passes over, goes with the model. */
async function cookImage(asset: Asset<unknown>, model: Model, number: number, use: TextureUse, context: Context) {
  const { path, bytes } = model.images[number];
  const request = textureRequest(use);
  const { extension } = splitPath(path ?? '');
  if (path && texture.extensions.includes(extension)) return (await context.resolve(path, request)).files[0];
  const settings = context.settings(texture, request.texture);
  const source = { name: asset.name, extension, bytes: bytes ?? (await context.read(path)), settings };
  try {
    return (await emitImage(source, `${baseOf(asset)}/image_${number}`, context)).path;
  } catch (cause) {
    if (!(cause instanceof KilnError)) throw cause;
    throw new KilnError(`image ${path ? `"${path}"` : number}: ${cause.message}`, { cause });
  }
}

/** Writes the `.fmat`, if there are materials. Returns its path and those of its textures. */
export async function emitMaterials(asset: Asset<unknown>, model: Model, context: Context): Promise<string[]> {
  const { materials = [], textures = [] } = model.json;
  if (materials.length === 0) return [];
  checkLimit(materials.length, MAX_MATERIALS, 'materials', 'split the file');
  const imageOf = ({ index }: TextureInfo) => imagesOfTexture(textures[index]).at(0) ?? -1;
  const slots = materials.flatMap((material) => Object.values(textureSlotsOf(material)));
  const used = new Set(slots.map((slot) => slot && imageOf(slot)));

  const files = new Map<number, string>();
  for (const [number, use] of textureUses(model.json).entries()) {
    if (used.has(number)) files.set(number, await cookImage(asset, model, number, use, context));
  }
  const named = materials.map((material) => ({ ...material, name: shortName(material.name ?? '', context.warn) }));
  const text = writeFmat(named, (slot) => {
    const file = files.get(imageOf(slot));
    const link = file && context.link(file);
    checkLimit(Buffer.byteLength(link ?? ''), MAX_PATH_BYTES, `bytes in the path "${link}"`, 'shorten it');
    return link;
  });
  return [emitFile(context, `${baseOf(asset)}.fmat`, text), ...new Set(files.values())];
}
