import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import { IMAGE_EXTENSIONS } from '../../media/image/formats.ts';
import { declareExtension, undeclareExtensions, withoutExtensions } from '../../media/mesh/gltf/extensions.ts';
import type { Gltf, Texture } from '../../media/mesh/gltf/schema.ts';
import { encodeFileUri } from '../../media/mesh/gltf/uri.ts';
import type { Model, ModelImage } from '../../media/mesh/model.ts';
import { imagesOfTexture, type TextureUse, textureUses } from '../../media/mesh/texture-roles.ts';
import type { Context } from '../../plugin/plugin.ts';
import { encodeTexture } from '../texture/cook.ts';
import { texture } from '../texture/plugin.ts';

const MIME_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.ktx2': 'image/ktx2',
};

/** The extension through which a texture must name an image of each type. PNG and JPEG need none. */
const EXTENSIONS: Record<string, string> = {
  'image/webp': 'EXT_texture_webp',
  'image/ktx2': 'KHR_texture_basisu',
  'image/avif': 'EXT_texture_avif',
};

interface CookedImage {
  image: ModelImage;
  mimeType: string;
  uri?: string;
}

export function textureRequest(use: TextureUse) {
  return { ...use, reader: 'gltf' } as const;
}

/** Cooks a model's embedded images, and finds the final files of its external ones. */
export function cookImages(model: Model, embed: boolean, context: Context): Promise<CookedImage[]> {
  const uses = textureUses(model.json);
  const sources = new Set(model.json.textures?.map(({ source }) => source));
  return Promise.all(
    model.images.map(async (image, number): Promise<CookedImage> => {
      const { name = `${number}`, mimeType = 'image/png' } = model.json.images?.[number] ?? {};
      const extension = image.path ? splitPath(image.path).extension : `.${mimeType.split('/').at(-1)}`;
      // KTX2 is already cooked, and an extension may name an image in a format of its own, such as DDS.
      const isForeign = !IMAGE_EXTENSIONS.includes(extension);
      if (isForeign && extension !== '.ktx2' && sources.has(number)) {
        throw new KilnError(`texture "${image.path ?? name}" is in a format that glTF cannot use; save it as PNG`);
      }
      const ownType = MIME_TYPES[extension] ?? mimeType;
      if (image.path !== undefined && !embed) return linkImage(image.path, ownType, uses[number], context);
      const bytes = image.bytes ?? (await context.read(image.path));
      if (isForeign) return { image: { bytes }, mimeType: ownType };
      return embedImage(bytes, extension, image.path ?? name, uses[number], context);
    }),
  );
}

export function withImages(model: Model, cooked: CookedImage[]): Model {
  if (cooked.length === 0) return model;
  const json = { ...model.json };
  json.images &&= json.images.map((image, number) => {
    const { uri, mimeType } = cooked[number];
    // An external file's type is in its contents; a file named for another type would make this one false.
    return { ...image, uri, mimeType: uri === undefined || mimeType in EXTENSIONS ? mimeType : undefined };
  });
  undeclareExtensions(json, Object.values(EXTENSIONS));
  json.textures &&= json.textures.map((entry) => pointAtImages(entry, cooked, json));
  return { ...model, json, images: cooked.map(({ image }) => image) };
}

async function linkImage(path: string, ownType: string, use: TextureUse, context: Context): Promise<CookedImage> {
  const [file] = (await context.resolve(path, { texture: textureRequest(use) })).files;
  const mimeType = MIME_TYPES[splitPath(file).extension] ?? ownType;
  return { image: { path }, mimeType, uri: encodeFileUri(context.link(file)) };
}

async function embedImage(
  bytes: Uint8Array,
  extension: string,
  label: string,
  use: TextureUse,
  context: Context,
): Promise<CookedImage> {
  try {
    const { files, meta } = await encodeTexture(
      { bytes, extension },
      context.settings(texture, textureRequest(use)),
      context,
    );
    return { image: { bytes: files[0].bytes }, mimeType: MIME_TYPES[`.${meta.format}`] };
  } catch (cause) {
    if (!(cause instanceof KilnError)) throw cause;
    throw new KilnError(`embedded image "${label}": ${cause.message}`, { cause });
  }
}

/** Files each of a texture's images under the key that its final type needs, and declares the extensions. */
function pointAtImages(entry: Texture, images: CookedImage[], json: Gltf): Texture {
  const movable = [entry.source, ...Object.values(EXTENSIONS).map((name) => entry.extensions?.[name]?.source)];
  const result: Texture = { ...withoutExtensions(entry, Object.values(EXTENSIONS)), source: undefined };
  const sources = imagesOfTexture(entry).filter((image) => movable.includes(image));
  result.source = sources.find((image) => !(images[image].mimeType in EXTENSIONS));
  for (const source of sources) {
    const name = EXTENSIONS[images[source].mimeType];
    if (!name) continue;
    result.extensions = { ...result.extensions, [name]: { ...entry.extensions?.[name], source } };
    declareExtension(json, name, result.source === undefined ? 'required' : 'optional');
  }
  return result;
}
