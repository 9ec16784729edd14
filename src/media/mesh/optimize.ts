import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { floatsOf } from './accessor.ts';
import type { Geometry } from './geometry.ts';
import { Mode } from './gltf/schema.ts';
import { workspace } from './kernel.ts';
import { sortForOverdraw } from './overdraw.ts';
import { lookUp } from './weld.ts';

await MeshoptEncoder.ready;

/** A triangle list in the best order for the vertex cache and overdraw. Vertices keep their numbers, and other modes their order. */
export function drawingOrder(geometry: Geometry): Uint32Array {
  if (geometry.mode !== Mode.triangles || geometry.indices.length === 0) return geometry.indices;
  const renumbered = geometry.indices.slice();
  // The library renumbers the vertices as well, which has to be undone.
  const [newNumbers, used] = MeshoptEncoder.reorderMesh(renumbered, true, false);
  const space = workspace();
  const oldNumbers = space.reserve(used * 4);
  space.loops.invertTable(space.put(newNumbers), newNumbers.length, oldNumbers, used);
  const indices = lookUp(space.take(oldNumbers, Uint32Array, used), renumbered);
  const { POSITION } = geometry.attributes;
  return POSITION ? sortForOverdraw(indices, floatsOf(POSITION)) : indices;
}
