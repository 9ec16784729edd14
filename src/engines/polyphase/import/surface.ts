import { KilnError } from '../../../base/errors.ts';
import { floatsOf, WIDTHS } from '../../../media/mesh/accessor.ts';
import { type Geometry, vertexCountOf } from '../../../media/mesh/geometry.ts';
import { determinant, type Matrix, normalMatrix, transformVectors } from '../../../media/mesh/matrix.ts';
import { normalizeVectors } from '../../../media/mesh/vectors.ts';
import type { Surface } from '../oct/mesh.ts';

const INFLUENCES = 4;

/** Triangles with normals, and where they stand in the asset. */
export interface Piece {
  geometry: Geometry;
  transform: Matrix;
  /** The one bone that moves a piece with no weights of its own, such as a helmet. */
  bone?: number;
}

function copyColors({ attributes: { COLOR_0 } }: Geometry, colors: Uint8Array, first: number): void {
  if (!COLOR_0) return;
  const values = floatsOf(COLOR_0);
  const width = WIDTHS[COLOR_0.type];
  for (let at = 0; at < values.length; at++) {
    colors[(first + Math.floor(at / width)) * 4 + (at % width)] = Math.min(1, Math.max(0, values[at])) * 255 + 0.5;
  }
}

/** Joins pieces into one triangle list. */
export function joinPieces(pieces: Piece[]): Surface {
  const count = pieces.reduce((sum, { geometry }) => sum + vertexCountOf(geometry), 0);
  const surface: Surface = {
    positions: new Float32Array(count * 3),
    normals: new Float32Array(count * 3),
    uvs: [new Float32Array(count * 2), new Float32Array(count * 2)],
    indices: new Uint32Array(pieces.reduce((sum, { geometry }) => sum + geometry.indices.length, 0)),
  };
  if (pieces.some(({ geometry }) => geometry.attributes.COLOR_0)) surface.colors = new Uint8Array(count * 4).fill(255);
  let first = 0;
  let corner = 0;
  for (const { geometry, transform } of pieces) {
    const { POSITION, NORMAL, TEXCOORD_0, TEXCOORD_1 = TEXCOORD_0 } = geometry.attributes;
    surface.positions.set(transformVectors(transform, floatsOf(POSITION)), first * 3);
    surface.normals.set(normalizeVectors(transformVectors(normalMatrix(transform), floatsOf(NORMAL), 0)), first * 3);
    if (TEXCOORD_0) surface.uvs[0].set(floatsOf(TEXCOORD_0), first * 2);
    if (TEXCOORD_1) surface.uvs[1].set(floatsOf(TEXCOORD_1), first * 2);
    if (surface.colors) copyColors(geometry, surface.colors, first);
    const { indices } = geometry;
    const [second, third] = determinant(transform) < 0 ? [2, 1] : [1, 2];
    for (let at = 0; at + 2 < indices.length; at += 3) {
      surface.indices[corner++] = first + indices[at];
      surface.indices[corner++] = first + indices[at + second];
      surface.indices[corner++] = first + indices[at + third];
    }
    first += vertexCountOf(geometry);
  }
  return surface;
}

/** The four strongest bones of each vertex, in the order of `joinPieces`. `boneOfJoint` maps the skin's own numbers. */
export function joinSkins(pieces: Piece[], boneOfJoint: number[]): NonNullable<Surface['skin']> {
  const count = pieces.reduce((sum, { geometry }) => sum + vertexCountOf(geometry), 0);
  const skin = { bones: new Uint8Array(count * INFLUENCES), weights: new Float32Array(count * INFLUENCES) };
  let to = 0;
  for (const { geometry, bone: carrier } of pieces) {
    const attributes = carrier === undefined ? geometry.attributes : {};
    const sets: { joints: ArrayLike<number>; weights: Float32Array }[] = [];
    for (let set = 0; attributes[`JOINTS_${set}`] && attributes[`WEIGHTS_${set}`]; set++) {
      sets.push({ joints: attributes[`JOINTS_${set}`].array, weights: floatsOf(attributes[`WEIGHTS_${set}`]) });
    }
    for (let from = 0, end = vertexCountOf(geometry) * 4; from < end; from += 4, to += INFLUENCES) {
      const influences: { bone: number; weight: number }[] = [];
      for (const { joints, weights } of sets) {
        for (let at = from; at < from + 4; at++) {
          if (!(weights[at] > 0)) continue;
          if (!(joints[at] in boneOfJoint))
            throw new KilnError(`a vertex names joint ${joints[at]}, which its skin lacks`);
          influences.push({ bone: boneOfJoint[joints[at]], weight: weights[at] });
        }
      }
      const strongest = influences.sort((a, b) => b.weight - a.weight).slice(0, INFLUENCES);
      const total = strongest.reduce((sum, { weight }) => sum + weight, 0);
      // A vertex with no weight would collapse to the origin.
      skin.bones[to] = carrier ?? 0;
      skin.weights[to] = 1;
      for (const [slot, { bone, weight }] of strongest.entries()) {
        skin.bones[to + slot] = bone;
        skin.weights[to + slot] = weight / total;
      }
    }
  }
  return skin;
}
