import type { Accessor } from './accessor.ts';
import type { Gltf, StoredView } from './gltf/schema.ts';

/** An image is inside the model, or is another source. */
export type ModelImage = { bytes: Uint8Array; path?: undefined } | { path: string; bytes?: undefined };

/**
 * A model from any source format: glTF's JSON plus typed arrays, in glTF's units and axes.
 * Plugins share one, so it is never changed: an operation returns a new model that shares what it left alone.
 */
export interface Model {
  json: Gltf;
  /** What accessor numbers in `json` refer to. Operations only append; the writer drops what is no longer used. */
  accessors: Accessor[];
  /** The contents of `json.images`, in the same order. */
  images: ModelImage[];
  /** What an extension unknown to Kiln may point at. These keep their numbers and their contents. */
  pinned?: { accessors: number[]; views: Map<number, { view: StoredView; bytes: Uint8Array }> };
}

/** A copy that accessors can be added to, and whose top-level JSON tables can be replaced. */
export function forkModel(model: Model): Model {
  return { ...model, json: { ...model.json }, accessors: model.accessors.slice() };
}

export function emptyModel(): Model {
  return { json: { asset: { version: '2.0', generator: 'Kiln' } }, accessors: [], images: [] };
}

/** Returns the accessor's number. */
export function addAccessor(model: Model, accessor: Accessor): number {
  return model.accessors.push(accessor) - 1;
}
