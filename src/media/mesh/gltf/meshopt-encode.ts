import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { bytesOf } from '../../../base/bytes.ts';
import { type Accessor, countOf, type Filter, floatsOf, restride } from '../accessor.ts';
import { workspace } from '../kernel.ts';
import type { Layout } from './view-writer.ts';

await MeshoptEncoder.ready;

export function compress(bytes: Uint8Array, { stride, mode }: Layout): Uint8Array {
  return MeshoptEncoder.encodeGltfBuffer(bytes, bytes.length / stride, stride, mode);
}

/** The bytes that a decoder's filter turns back into the accessor's values, `stride` to an element. */
export function applyFilter(accessor: Accessor, filter: Filter, stride: number): Uint8Array {
  const floats = floatsOf(accessor);
  const count = countOf(accessor);
  if (filter.name === 'EXPONENTIAL') return splitExponent(floats, filter.exponent);
  if (filter.name === 'QUATERNION') return MeshoptEncoder.encodeFilterQuat(floats, count, stride, filter.bits);
  const vectors =
    accessor.type === 'VEC4' ? floats : new Float32Array(restride(bytesOf(floats), 12, count, 12, 16).buffer);
  return MeshoptEncoder.encodeFilterOct(vectors, count, stride, filter.bits);
}

/** The library's own encoder picks exponents itself, which would put neighbouring primitives on different grids. */
function splitExponent(floats: Float32Array, exponent: number): Uint8Array {
  const space = workspace();
  const address = space.put(floats);
  space.loops.splitExponent(address, floats.length, 2 ** -exponent, exponent);
  return space.take(address, new Uint8Array(floats.byteLength));
}
