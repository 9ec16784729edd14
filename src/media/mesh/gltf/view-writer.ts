import { alignUp, bytesOf } from '../../../base/bytes.ts';
import type { Model } from '../model.ts';
import { MESHOPT } from './extensions.ts';
import { compress, type Packing, type Piece } from './meshopt-encode.ts';
import type { StoredAccessor, StoredGltf, StoredView } from './schema.ts';
import { createSlots } from './slots.ts';

export interface Layout extends Packing {
  target?: number;
}

export const VERTEX_BUFFER = 34962;
export const INDEX_BUFFER = 34963;

interface Stream {
  view: StoredView;
  number: number;
  layout?: Layout;
  pieces: Piece[];
}

export interface ViewWriter {
  /** Whether meshopt compresses the views. Only then may a piece have a filter. */
  compressed: boolean;
  /**
   * Appends an accessor's data to the view for its kind, and says in `stored` where it is.
   * Like data shares a view: that saves JSON, and compresses better.
   */
  append(kind: string, layout: Layout, piece: Piece, stored: StoredAccessor): void;
  /** Makes a view of exactly these bytes. */
  add(bytes: Uint8Array): number;
  /** `parts` are the GLB's buffer. */
  finish(): Pick<StoredGltf, 'buffers' | 'bufferViews'> & { parts: Uint8Array[] };
}

export function createViewWriter({ pinned }: Model, compressed: boolean): ViewWriter {
  const slots = createSlots<StoredView>(pinned?.views.keys());
  const streams: Stream[] = [];
  const byKind = new Map<string, Stream>();
  const open = (view: StoredView, pieces: Piece[], layout?: Layout, wanted?: number): Stream => {
    const stream = { view, pieces, layout, number: slots.add(view, wanted) };
    streams.push(stream);
    return stream;
  };
  for (const [number, { view, bytes }] of pinned?.views ?? []) {
    open({ ...view, buffer: 0 }, [{ array: bytes }], undefined, number);
  }

  return {
    compressed,
    append(kind, layout, piece, stored) {
      const { stride, target, mode } = layout;
      const key = `${kind} ${stored.type} ${stride} ${mode} ${piece.filter?.name}`;
      const { view, number, pieces } = byKind.getOrInsertComputed(key, () => {
        const byteStride = target === VERTEX_BUFFER ? stride : undefined;
        return open({ buffer: 0, byteLength: 0, byteStride, target }, [], layout);
      });
      stored.bufferView = number;
      stored.byteOffset = view.byteLength || undefined;
      view.byteLength += stored.count * stride;
      pieces.push(piece);
    },
    add: (bytes) => open({ buffer: 0, byteLength: bytes.length }, [{ array: bytes }]).number,
    finish() {
      const { parts, buffers } = placeStreams(streams, compressed);
      return { parts, buffers, bufferViews: slots.finish({ buffer: 0, byteLength: 1 }) };
    },
  };
}

function placeStreams(streams: Stream[], compressed: boolean): Pick<StoredGltf, 'buffers'> & { parts: Uint8Array[] } {
  const parts: Uint8Array[] = [];
  let stored = 0;
  let unpacked = 0;
  for (const { view, layout, pieces } of streams) {
    let bytes: Uint8Array;
    view.byteOffset = stored || undefined;
    if (compressed && layout && (layout.mode !== 'ATTRIBUTES' || layout.stride % 4 === 0)) {
      const { stride: byteStride, mode } = layout;
      const count = view.byteLength / byteStride;
      bytes = compress(pieces, count, layout);
      const packed = {
        buffer: 0,
        byteOffset: view.byteOffset,
        byteLength: bytes.length,
        byteStride,
        count,
        mode,
        filter: pieces[0].filter?.name,
      };
      Object.assign(view, { buffer: 1, byteOffset: unpacked || undefined, extensions: { [MESHOPT]: packed } });
      unpacked += alignUp(view.byteLength, 4);
    } else
      bytes = pieces.length === 1 ? bytesOf(pieces[0].array) : Buffer.concat(pieces.map(({ array }) => bytesOf(array)));
    parts.push(bytes);
    stored += alignUp(bytes.length, 4);
  }
  const fallback = unpacked > 0 ? [{ byteLength: unpacked, extensions: { [MESHOPT]: { fallback: true } } }] : [];
  return { parts, buffers: stored > 0 ? [{ byteLength: stored }, ...fallback] : undefined };
}
