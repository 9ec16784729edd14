import { readContainer, splitContainer } from '../../media/mesh/gltf/container.ts';
import { readGltf } from '../../media/mesh/gltf/read.ts';
import { decodeFileUri, isDataUri } from '../../media/mesh/gltf/uri.ts';
import type { Model } from '../../media/mesh/model.ts';
import { textureUses } from '../../media/mesh/texture-roles.ts';
import type { PlanContext, ReadContext } from '../../plugin/plugin.ts';
import type { ModelSource, TextureReference } from './load.ts';
import { findExact } from './references.ts';

export async function inspect({ bytes }: ModelSource, context: PlanContext): Promise<TextureReference[]> {
  const textures: TextureReference[] = [];
  // Most GLBs name no file, and searching their JSON is far cheaper than parsing it.
  const { text } = splitContainer(bytes);
  if (!Buffer.from(text.buffer, text.byteOffset, text.length).includes('"uri"')) return textures;
  const { json } = readContainer(bytes);
  for (const { uri } of json.buffers ?? []) {
    if (uri !== undefined && !isDataUri(uri)) {
      context.consume(await findExact(context, 'buffer', decodeFileUri(uri)));
    }
  }
  for (const [image, use] of textureUses(json).entries()) {
    const uri = json.images?.[image].uri;
    if (uri !== undefined && !isDataUri(uri)) {
      textures.push({ path: await findExact(context, 'texture', decodeFileUri(uri)), use });
    }
  }
  return textures;
}

export function load({ bytes }: ModelSource, context: ReadContext): Promise<Model> {
  return readGltf(readContainer(bytes), {
    readBuffer: async (name) => context.read(await findExact(context, 'buffer', name)),
    findImage: (name) => findExact(context, 'texture', name),
  });
}
