import { alignUp } from '../../../base/bytes.ts';
import type { Filter } from '../accessor.ts';
import type { Model } from '../model.ts';
import { MESHOPT } from './extensions.ts';
import type { StoredGltf, StoredView } from './schema.ts';
import { createSlots } from './slots.ts';

/** How the elements of a buffer view are laid out, and how meshopt would compress them. */
export interface Layout {
  stride: number;
  mode: 'ATTRIBUTES' | 'TRIANGLES' | 'INDICES';
  /** Only for compressed data. All the accessors of a view that have `bits` have the same. */
  filter?: Filter;
  target?: number;
}

export type Compress = (bytes: Uint8Array, count: number, layout: Layout) => Uint8Array;

export const VERTEX_BUFFER = 34962;
export const INDEX_BUFFER = 34963;

interface Stream {
  view: StoredView;
  number: number;
  layout?: Layout;
  parts: Uint8Array[];
}

export interface ViewWriter {
  /** Appends to the view for this kind of data. Like data shares a view: that saves JSON, and compresses better. */
  append(kind: string, layout: Layout, bytes: Uint8Array, count: number): { bufferView: number; byteOffset?: number };
  /** Makes a view of exactly these bytes. */
  add(bytes: Uint8Array): number;
  /** `parts` are the GLB's buffer. */
  finish(): Pick<StoredGltf, 'buffers' | 'bufferViews'> & { parts: Uint8Array[] };
}

export function createViewWriter({ pinned }: Model, compress?: Compress): ViewWriter {
  const slots = createSlots<StoredView>(pinned?.views.keys());
  const streams: Stream[] = [];
  const byKind = new Map<string, Stream>();
  const open = (view: StoredView, parts: Uint8Array[], layout?: Layout, wanted?: number) => {
    const stream = { view, parts, layout, number: slots.add(view, wanted) };
    streams.push(stream);
    return stream;
  };
  for (const [number, { view, bytes }] of pinned?.views ?? []) open({ ...view, buffer: 0 }, [bytes], undefined, number);

  return {
    append(kind, layout, bytes, count) {
      const { stride, target, mode, filter } = layout;
      const key = `${kind} ${stride} ${mode} ${filter?.name}`;
      let stream = byKind.get(key);
      if (!stream) {
        const byteStride = target === VERTEX_BUFFER ? stride : undefined;
        stream = open({ buffer: 0, byteLength: 0, byteStride, target }, [], layout);
        byKind.set(key, stream);
      }
      const byteOffset = stream.view.byteLength;
      stream.parts.push(bytes);
      stream.view.byteLength += count * stride;
      return { bufferView: stream.number, byteOffset: byteOffset || undefined };
    },
    add: (bytes) => open({ buffer: 0, byteLength: bytes.length }, [bytes]).number,
    finish() {
      const { parts, buffers } = placeStreams(streams, compress);
      return { parts, buffers, bufferViews: slots.finish({ buffer: 0, byteLength: 1 }) };
    },
  };
}

function placeStreams(streams: Stream[], compress?: Compress): Pick<StoredGltf, 'buffers'> & { parts: Uint8Array[] } {
  const parts: Uint8Array[] = [];
  let stored = 0;
  let unpacked = 0;
  for (const { view, layout, parts: pieces } of streams) {
    let bytes = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    view.byteOffset = stored || undefined;
    if (compress && layout && (layout.mode !== 'ATTRIBUTES' || layout.stride % 4 === 0)) {
      const { stride: byteStride, mode, filter } = layout;
      const count = view.byteLength / byteStride;
      bytes = compress(bytes, count, layout);
      const packed = {
        buffer: 0,
        byteOffset: view.byteOffset,
        byteLength: bytes.length,
        byteStride,
        count,
        mode,
        filter: filter?.name,
      };
      Object.assign(view, { buffer: 1, byteOffset: unpacked || undefined, extensions: { [MESHOPT]: packed } });
      unpacked += alignUp(view.byteLength, 4);
    }
    parts.push(bytes);
    stored += alignUp(bytes.length, 4);
  }
  const fallback = unpacked > 0 ? [{ byteLength: unpacked, extensions: { [MESHOPT]: { fallback: true } } }] : [];
  return { parts, buffers: stored > 0 ? [{ byteLength: stored }, ...fallback] : undefined };
}
