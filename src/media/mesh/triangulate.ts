import type { Geometry } from './geometry.ts';
import { Mode } from './gltf/schema.ts';

export function triangleCountOf(mode: number, indexCount: number): number {
  if (mode < Mode.triangles) return 0;
  return mode === Mode.triangles ? Math.floor(indexCount / 3) : Math.max(0, indexCount - 2);
}

/** Turns strips and fans into a list of triangles with the same winding. Points and lines are returned as they are. */
export function triangulate(geometry: Geometry): Geometry {
  const { mode, indices } = geometry;
  if (mode < Mode.triangles) return geometry;
  const count = triangleCountOf(mode, indices.length);
  if (mode === Mode.triangles) return { ...geometry, indices: indices.subarray(0, count * 3) };
  const list = new Uint32Array(count * 3);
  for (let triangle = 0; triangle < count; triangle++) {
    const flip = mode === Mode.triangleStrip ? triangle & 1 : 0;
    list[triangle * 3] = indices[mode === Mode.triangleFan ? 0 : triangle];
    list[triangle * 3 + 1] = indices[triangle + 1 + flip];
    list[triangle * 3 + 2] = indices[triangle + 2 - flip];
  }
  return { ...geometry, mode: Mode.triangles, indices: list };
}
