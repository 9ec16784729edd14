import { MeshoptTangents } from 'meshoptimizer/tangents';
import { floatsOf, gather } from './accessor.ts';
import { type Geometry, renumber, withVertices } from './geometry.ts';
import { Mode } from './gltf/schema.ts';
import { generateNormals } from './normals.ts';
import { triangulate } from './triangulate.ts';
import { normalizeVectors } from './vectors.ts';
import { firstEqualRows, lookUp } from './weld.ts';

await MeshoptTangents.ready;

/**
 * Where UVs have no area, MikkTSpace gives +X whatever the normal. Shaders take the cross product of the two, so such
 * a tangent is turned into the surface.
 */
function turnIntoSurface(cornerTangents: Float32Array, indices: Uint32Array, normals: Float32Array): void {
  for (let corner = 0; corner < indices.length; corner++) {
    const at = indices[corner] * 3;
    if (cornerTangents[corner * 4] !== 1 || Math.abs(normals[at]) < 0.001) continue;
    cornerTangents.set([normals[at + 2], 0, -normals[at]], corner * 4);
  }
}

/**
 * Adds MikkTSpace tangents for one set of texture coordinates, splitting vertices at mirror seams.
 * Geometry that has tangents, or has no triangles or no such coordinates, is returned as it is.
 */
export function generateTangents(source: Geometry, texCoord = 0): Geometry {
  const uvName = `TEXCOORD_${texCoord}`;
  const { TANGENT, POSITION, [uvName]: uvs } = source.attributes;
  if (TANGENT || !POSITION || !uvs || source.mode < Mode.triangles) return source;
  const geometry = triangulate(generateNormals(source));
  const { attributes, indices } = geometry;
  const normals = floatsOf(attributes.NORMAL);
  const array = MeshoptTangents.generateTangents(
    indices,
    floatsOf(attributes.POSITION),
    3,
    normals,
    3,
    floatsOf(attributes[uvName]),
    2,
    ['Compatible'],
  );
  turnIntoSurface(array, indices, normals);
  // MikkTSpace has V running up the image and glTF has it running down, which flips the bitangent.
  for (let w = 3; w < array.length; w += 4) array[w] = array[w] < 0 ? 1 : -1;
  const perCorner = { array: normalizeVectors(array, 4), type: 'VEC4' } as const;
  const equalCorners = firstEqualRows([indices, perCorner.array], indices.length);
  const corners = renumber(equalCorners, indices.length);
  const result = withVertices(geometry, lookUp(indices, corners.order), corners.indices);
  result.attributes.TANGENT = gather(perCorner, corners.order);
  return result;
}
