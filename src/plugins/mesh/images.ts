import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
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

/** The model with its embedded images cooked, and its external ones pointing at their final files. */
export async function cookImages(model: Model, embed: boolean, context: Context): Promise<Model> {
  if (model.images.length === 0) return model;
  const uses = textureUses(model.json);
  const cooked = await Promise.all(
    model.images.map(async (image, number): Promise<CookedImage> => {
      const { name, mimeType } = model.json.images?.[number] ?? {};
      if (image.bytes)
        return embedImage(image.bytes, extensionOf(mimeType), name ?? `${number}`, uses[number], context);
      const { path } = image;
      if (embed) return embedImage(await context.read(path), splitPath(path).extension, path, uses[number], context);
      return linkImage(path, uses[number], context);
    }),
  );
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

async function linkImage(path: string, use: TextureUse, context: Context): Promise<CookedImage> {
  const [file] = (await context.resolve(path, { texture: textureRequest(use) })).files;
  const mimeType = MIME_TYPES[splitPath(file).extension];
  if (!mimeType) throw new KilnError(`texture "${path}" is in a format that glTF cannot use; save it as PNG`);
  return { image: { path }, mimeType, uri: encodeFileUri(context.link(file)) };
}

async function embedImage(
  bytes: Uint8Array,
  extension: string,
  label: string,
  use: TextureUse,
  context: Context,
): Promise<CookedImage> {
  if (extension === '.ktx2') return { image: { bytes }, mimeType: MIME_TYPES[extension] };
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

function extensionOf(mimeType = 'image/png'): string {
  return `.${mimeType.split('/').at(-1)}`;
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
