import type { Components, Filter } from '../accessor.ts';
import { workspace } from '../kernel.ts';

/** How meshopt compresses the elements of a buffer view. */
export interface Packing {
  stride: number;
  mode: 'ATTRIBUTES' | 'TRIANGLES' | 'INDICES';
}

/** One accessor's share of a view. With a filter, the array holds the floats that go into that filter. */
export interface Piece {
  array: Components;
  filter?: Filter;
}

const CODECS = { ATTRIBUTES: 'packAttributes', TRIANGLES: 'packTriangles', INDICES: 'packIndices' } as const;

/** Compresses the `count` elements of a view. Its pieces have one element type, and filters of one name and `bits`. */
export function compress(pieces: Piece[], count: number, { stride, mode }: Packing): Uint8Array {
  const space = workspace();
  const { loops } = space;
  const byteLength = pieces.reduce((sum, { array }) => sum + array.byteLength, 0);
  const from = space.reserve(byteLength);
  let address = from;
  for (const { array, filter } of pieces) {
    space.put(array, address);
    if (filter?.name === 'EXPONENTIAL')
      loops.splitExponent(address, array.length, 2 ** -filter.exponent, filter.exponent);
    address += array.byteLength;
  }
  const [{ filter }] = pieces;
  if (filter?.name === 'OCTAHEDRAL') loops.foldVectors(from, count, byteLength / count / 4, stride, filter.bits);
  if (filter?.name === 'QUATERNION') loops.foldQuaternions(from, count, filter.bits);
  // Data that cannot be compressed grows a little. Headers and tails come to less than 512 bytes.
  const to = space.reserve((mode === 'ATTRIBUTES' ? Math.ceil((count + 16) * stride * 1.1) : count * 6) + 512);
  return space.take(to, Uint8Array, loops[CODECS[mode]](from, count, stride, to));
}
