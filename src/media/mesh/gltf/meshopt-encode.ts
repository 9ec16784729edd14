import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { bytesOf } from '../../../base/bytes.ts';
import { type Accessor, countOf, type Filter, floatsOf, restride } from '../accessor.ts';
import { workspace } from '../kernel.ts';
import type { Layout } from './view-writer.ts';

await MeshoptEncoder.ready;

/** What `compress` takes for an accessor with a filter: exponents and mantissas, or four floats to an element. */
export function prepareFiltered(accessor: Accessor, filter: Filter): Uint8Array {
  const floats = floatsOf(accessor);
  if (filter.name !== 'EXPONENTIAL') {
    return accessor.type === 'VEC4' ? bytesOf(floats) : restride(bytesOf(floats), 12, countOf(accessor), 12, 16);
  }
  // The library's own encoder picks exponents itself, which would put neighbouring primitives on different grids.
  const space = workspace();
  const address = space.put(floats);
  space.loops.splitExponent(address, floats.length, 2 ** -filter.exponent, filter.exponent);
  return space.take(address, Uint8Array, floats.byteLength);
}

export function compress(bytes: Uint8Array, count: number, { stride, mode, filter }: Layout): Uint8Array {
  let elements = bytes;
  if (filter && filter.name !== 'EXPONENTIAL') {
    const floats = new Float32Array(bytes.buffer, bytes.byteOffset, count * 4);
    const encode = filter.name === 'QUATERNION' ? MeshoptEncoder.encodeFilterQuat : MeshoptEncoder.encodeFilterOct;
    elements = encode(floats, count, stride, filter.bits);
  }
  return MeshoptEncoder.encodeGltfBuffer(elements, count, stride, mode);
}
