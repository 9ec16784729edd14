import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { floatsOf } from './accessor.ts';
import { compact, type Geometry } from './geometry.ts';
import { Mode } from './gltf/schema.ts';
import { workspace } from './kernel.ts';
import { sortForOverdraw } from './overdraw.ts';
import { lookUp } from './weld.ts';

await MeshoptEncoder.ready;

/** `speed` orders for the vertex cache and overdraw. `size` gives up a little of that for better compression. */
export type OptimizeGoal = 'speed' | 'size';

/** Reorders a triangle list and its vertices for drawing. Other modes only have their vertices reordered. */
export function optimize(geometry: Geometry, goal: OptimizeGoal = 'speed'): Geometry {
  return compact({ ...geometry, indices: optimizedIndices(geometry, goal) });
}

/** The triangles in drawing order, with the vertices' numbers unchanged. */
export function optimizedIndices(geometry: Geometry, goal: OptimizeGoal = 'speed'): Uint32Array {
  if (geometry.mode !== Mode.triangles || geometry.indices.length === 0) return geometry.indices;
  const renumbered = geometry.indices.slice();
  // The library renumbers the vertices as well, which has to be undone.
  const [newNumbers, used] = MeshoptEncoder.reorderMesh(renumbered, true, goal === 'size');
  const space = workspace();
  const oldNumbers = space.reserve(used * 4);
  space.loops.invertTable(space.put(newNumbers), newNumbers.length, oldNumbers, used);
  const indices = lookUp(space.take(oldNumbers, Uint32Array, used), renumbered);
  const { POSITION } = geometry.attributes;
  return goal === 'speed' && POSITION ? sortForOverdraw(indices, floatsOf(POSITION)) : indices;
}
