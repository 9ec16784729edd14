import { type Geometry, vertexCountOf } from './geometry.ts';
import { Mode } from './gltf/schema.ts';
import { workspace } from './kernel.ts';

/** A triangle list in the order that meshopt compresses best. Vertices keep their numbers, and other modes their order. */
export function stripOrder(geometry: Geometry): Uint32Array {
  const { indices, mode } = geometry;
  if (mode !== Mode.triangles) return indices;
  const vertexCount = vertexCountOf(geometry);
  const space = workspace();
  const [from, table] = [space.put(indices), space.zeros(vertexCount * 16)];
  const [room, to] = [space.reserve(indices.byteLength * 3), space.reserve(indices.byteLength)];
  space.loops.orderStrips(from, indices.length, table, vertexCount, room, to);
  return space.take(to, Uint32Array, indices.length);
}
