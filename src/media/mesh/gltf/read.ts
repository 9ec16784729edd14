import { KilnError } from '../../../base/errors.ts';
import { type Allowance, createAllowance } from '../limits.ts';
import type { Model, ModelImage } from '../model.ts';
import { checkModel } from './check.ts';
import type { Container } from './container.ts';
import {
  DRACO,
  MESHOPT_NAMES,
  numbersInUnknownExtensions,
  undeclareExtensions,
  withoutExtensions,
} from './extensions.ts';
import { readAccessor, type View } from './read-accessor.ts';
import type { StoredGltf, StoredView } from './schema.ts';
import { decodeDataUri, decodeFileUri, isDataUri } from './uri.ts';

/** How a glTF reaches the files it names. Both take the name with its percent escapes undone. */
export interface GltfFiles {
  readBuffer(name: string): Promise<Uint8Array>;
  /** Returns the image's source path. */
  findImage(name: string): string | Promise<string>;
}

type Decoder = typeof import('meshoptimizer/decoder').MeshoptDecoder;

interface MeshoptView extends StoredView {
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

/** Reads a glTF or GLB, undoing Draco and meshopt compression. Every number in the result refers to something. */
export async function readGltf({ json: stored, binary }: Container, files: GltfFiles): Promise<Model> {
  const { accessors = [], bufferViews: _views, buffers = [], ...json } = stored;
  const allow = createAllowance();
  const contents: (Uint8Array | undefined)[] = [];
  for (const { uri } of buffers) {
    if (uri === undefined) contents.push(contents.length === 0 ? binary : undefined);
    else contents.push(isDataUri(uri) ? decodeDataUri(uri) : await files.readBuffer(decodeFileUri(uri)));
  }
  const decoder = stored.bufferViews?.some(packedPartOf) ? await loadDecoder() : undefined;
  const views = readViews(stored, contents, allow, decoder);
  const model: Model = {
    json,
    accessors: accessors.map((accessor, number) => readAccessor(accessor, number, views, allow)),
    images: await readImages(stored, views, files),
  };
  if (json.meshes?.some((mesh) => mesh.primitives.some((primitive) => primitive.extensions?.[DRACO]))) {
    await (await import('./draco-decode.ts')).decodeDraco(model, views);
  }
  model.pinned = findPinned(stored, views);
  undeclareExtensions(json, [DRACO, ...MESHOPT_NAMES]);
  json.images &&= json.images.map(({ uri: _uri, bufferView: _view, ...image }) => image);
  checkModel(model);
  return model;
}

function packedPartOf({ extensions }: StoredView): MeshoptView | undefined {
  return extensions && (MESHOPT_NAMES.map((name) => extensions[name]).find(Boolean) as MeshoptView | undefined);
}

async function loadDecoder(): Promise<Decoder> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}

function readViews(
  { bufferViews = [], buffers = [] }: StoredGltf,
  contents: (Uint8Array | undefined)[],
  allow: Allowance,
  decoder?: Decoder,
): View[] {
  return bufferViews.map((view, number) => {
    const packed = packedPartOf(view);
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    const whole = contents[buffer];
    if (!whole) throw new KilnError(`buffer view ${number} uses buffer ${buffer}, which has no data`);
    if (!(byteOffset >= 0 && byteLength >= 0 && byteOffset + byteLength <= whole.length)) {
      const { uri } = buffers[buffer];
      const name = uri === undefined || isDataUri(uri) ? buffer : `"${decodeFileUri(uri)}"`;
      throw new KilnError(`buffer ${name} ends early: buffer view ${number} lies outside it`);
    }
    const bytes = new Uint8Array(whole.buffer, whole.byteOffset + byteOffset, byteLength);
    return { bytes: packed && decoder ? decodeMeshopt(packed, bytes, allow, decoder) : bytes, stride: view.byteStride };
  });
}

function decodeMeshopt(view: MeshoptView, packed: Uint8Array, allow: Allowance, decoder: Decoder): Uint8Array {
  const { count, byteStride, mode, filter } = view;
  allow(count * byteStride);
  const bytes = new Uint8Array(count * byteStride);
  const fits =
    mode === 'ATTRIBUTES' ? byteStride > 0 && byteStride % 4 === 0 && byteStride <= 256 : [2, 4].includes(byteStride);
  try {
    if (!fits || (mode === 'TRIANGLES' && count % 3 !== 0)) throw new RangeError('impossible stride or count');
    decoder.decodeGltfBuffer(bytes, count, byteStride, packed, mode, filter);
  } catch (cause) {
    throw new KilnError('the meshopt-compressed data is damaged', { cause });
  }
  return bytes;
}

async function readImages({ images = [] }: StoredGltf, views: View[], files: GltfFiles): Promise<ModelImage[]> {
  const found: ModelImage[] = [];
  for (const { uri, bufferView = -1 } of images) {
    if (uri !== undefined) {
      found.push(isDataUri(uri) ? { bytes: decodeDataUri(uri) } : { path: await files.findImage(decodeFileUri(uri)) });
    } else if (views[bufferView]) found.push({ bytes: views[bufferView].bytes });
    else throw new KilnError(`image ${found.length} has neither a URI nor a buffer view`);
  }
  return found;
}

function findPinned(stored: StoredGltf, views: View[]): Model['pinned'] {
  const { accessors = [], images = [], bufferViews = [] } = stored;
  const { numbers, namedViews } = numbersInUnknownExtensions(stored);
  if (numbers.size === 0) return undefined;
  // Pinning a view that is also written for an accessor or image stores it twice, so a stray 0 or 1 is not enough.
  const explained = new Set([...accessors, ...images].map(({ bufferView }) => bufferView));
  const pinned = [...numbers].filter((number) => views[number] && (namedViews.has(number) || !explained.has(number)));
  const pin = (number: number) => ({
    view: withoutExtensions(bufferViews[number], MESHOPT_NAMES),
    bytes: views[number].bytes,
  });
  return {
    accessors: [...numbers].filter((number) => accessors[number]),
    views: new Map(pinned.map((number) => [number, pin(number)])),
  };
}
