import { KilnError, messageOf } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import type { Model } from '../../media/mesh/model.ts';
import type { TextureUse } from '../../media/mesh/texture-roles.ts';
import type { Asset, Context, PlanContext, ReadContext, Request } from '../../plugin/plugin.ts';

export type ModelSource = Pick<Asset<unknown>, 'path' | 'extension' | 'bytes'>;

export interface TextureReference {
  path: string;
  use: TextureUse;
}

export interface SourceFormat {
  /** Consumes buffers and material libraries, and lists external textures. It reads no geometry. */
  inspect(source: ModelSource, context: PlanContext): Promise<TextureReference[]>;
  load(source: ModelSource, context: ReadContext): Promise<Model>;
}

const loadGltf = once(() => import('./source-gltf.ts'));
const FORMATS: Record<string, () => Promise<SourceFormat>> = {
  '.gltf': loadGltf,
  '.glb': loadGltf,
  '.obj': once(() => import('./source-obj.ts')),
  '.fbx': once(() => import('./source-fbx.ts')),
};

/** The model in a glTF, GLB, OBJ or FBX source. It is parsed once, for all of the source's plugins: do not change it. */
export function loadModel(source: ModelSource, context: Context): Promise<Model> {
  return context.memo('model', () => withFormat(source, (format) => format.load(source, context)));
}

/**
 * A model plugin's `inspect`: consumes buffers and MTL files, and requests external textures.
 * `requestFor` turns a texture's use into the request that `process` will pass to `context.resolve`,
 * or gives nothing for a texture that goes inside the output and so is consumed too.
 */
export async function inspectModel(
  source: ModelSource,
  context: PlanContext,
  requestFor: (use: TextureUse) => Request | undefined = (use) => ({ texture: use }),
): Promise<void> {
  const textures = await withFormat(source, (format) => format.inspect(source, context));
  for (const { path, use } of textures) {
    const request = requestFor(use);
    if (request) context.request(path, request);
    else context.consume(path);
  }
}

async function withFormat<T>({ extension }: ModelSource, read: (format: SourceFormat) => Promise<T>): Promise<T> {
  const format = await FORMATS[extension]();
  try {
    return await read(format);
  } catch (cause) {
    // Readers check sizes and references, but not that each field of each record is present and of its type.
    if (!(cause instanceof TypeError || cause instanceof RangeError)) throw cause;
    throw new KilnError(`the model is malformed (${messageOf(cause)})`, { cause });
  }
}
