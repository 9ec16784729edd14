import { floatsOf } from './accessor.ts';
import { type Geometry, unweld } from './geometry.ts';
import { Mode } from './gltf/schema.ts';
import { triangulate } from './triangulate.ts';
import { normalizeVectors, triangleNormal } from './vectors.ts';
import { weld } from './weld.ts';

/** Gives triangles without normals the flat ones that glTF prescribes, in each morph target too. */
export function generateNormals(geometry: Geometry): Geometry {
  if (geometry.attributes.NORMAL || !geometry.attributes.POSITION || geometry.mode < Mode.triangles) return geometry;
  const corners = unweld(triangulate(geometry));
  const positions = floatsOf(corners.attributes.POSITION);
  const normals = vertexNormals(positions, corners.indices);
  corners.attributes.NORMAL = { array: normals, type: 'VEC3' };
  for (const target of corners.targets) {
    const moves = target.POSITION && floatsOf(target.POSITION);
    const moved = moves ? positions.map((value, i) => value + moves[i]) : positions;
    const array = vertexNormals(moved, corners.indices).map((value, i) => value - normals[i]);
    target.NORMAL = { array, type: 'VEC3' };
  }
  return weld(corners);
}

/** The mean normal of the triangles at each vertex, weighted by their angles there. */
export function vertexNormals(positions: Float32Array, triangles: Uint32Array): Float32Array {
  const normals = new Float32Array(positions.length);
  const normal = new Float64Array(3);
  for (let first = 0; first < triangles.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const a = triangles[first + corner] * 3;
      const b = triangles[first + ((corner + 1) % 3)] * 3;
      const c = triangles[first + ((corner + 2) % 3)] * 3;
      const sine = triangleNormal(positions, a, b, c, normal);
      if (!(sine > 0)) break;
      let cosine = 0;
      for (let i = 0; i < 3; i++)
        cosine += (positions[b + i] - positions[a + i]) * (positions[c + i] - positions[a + i]);
      const weight = Math.atan2(sine, cosine) / sine;
      for (let i = 0; i < 3; i++) normals[a + i] += normal[i] * weight;
    }
  }
  return normalizeVectors(normals);
}
