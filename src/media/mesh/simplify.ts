import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { countOf, floatsOf, WIDTHS } from './accessor.ts';
import { type Geometry, vertexCountOf } from './geometry.ts';
import { Mode } from './gltf/schema.ts';
import { firstEqualRows } from './weld.ts';

await MeshoptSimplifier.ready;

/** How much a change of 1 in an attribute counts, against moving the surface by the mesh's whole size. */
const ATTRIBUTE_WEIGHTS: Record<string, number> = { NORMAL: 0.1, TEXCOORD_0: 0.1, COLOR_0: 0.1 };

const PROTECT = 2;

export interface SimplifyOptions {
  /** The share of triangles to aim for. */
  ratio: number;
  /** Stop short of `ratio` rather than pass this error, a fraction of the geometry's size. */
  maxError: number;
  /** Keep open edges where they are, so that neighbouring primitives still meet. */
  lockBorder?: boolean;
}

export interface Simplified {
  /** Fewer triangles over the same vertices, so skins and morph targets still apply. Never empty. */
  indices: Uint32Array;
  /** As a fraction of the geometry's size. */
  error: number;
}

/** Simplifies a welded triangle list. Other geometry keeps its indices. */
export function simplify(geometry: Geometry, { ratio, maxError, lockBorder }: SimplifyOptions): Simplified {
  const { attributes, indices } = geometry;
  const whole = { indices, error: 0 };
  if (ratio >= 1 || geometry.mode !== Mode.triangles || !attributes.POSITION || indices.length === 0) return whole;
  const { values, weights } = interleaveAttributes(geometry);
  const deforms = 'JOINTS_0' in attributes || geometry.targets.length > 0;
  const [fewer, error] = MeshoptSimplifier.simplifyWithAttributes(
    indices,
    floatsOf(attributes.POSITION),
    3,
    values,
    Math.max(1, weights.length),
    weights,
    findSeams(geometry),
    Math.max(1, Math.floor((indices.length / 3) * ratio)) * 3,
    maxError,
    // Without "Permissive", a flat-shaded mesh is all seams and cannot lose a triangle.
    ['Permissive', ...(deforms ? (['Regularize'] as const) : []), ...(lockBorder ? (['LockBorder'] as const) : [])],
  );
  return fewer.length > 0 ? { indices: fewer, error } : whole;
}

/** Marks the vertices where texture coordinates or colours jump, since a collapse across a seam would smear it. */
function findSeams({ attributes }: Geometry): Uint8Array {
  const { POSITION, TEXCOORD_0, COLOR_0 } = attributes;
  const columns = [POSITION, TEXCOORD_0, COLOR_0].filter(Boolean).map(({ array }) => array);
  const samePlace = firstEqualRows([POSITION.array], countOf(POSITION));
  const sameLook = firstEqualRows(columns, countOf(POSITION));
  const flags = new Uint8Array(samePlace.length);
  for (let vertex = 0; vertex < flags.length; vertex++)
    if (samePlace[vertex] !== sameLook[vertex]) flags[vertex] = PROTECT;
  return flags;
}

function interleaveAttributes(geometry: Geometry): { values: Float32Array; weights: number[] } {
  const used = Object.entries(geometry.attributes).filter(([name]) => name in ATTRIBUTE_WEIGHTS);
  const weights = used.flatMap(([name, { type }]) => Array<number>(WIDTHS[type]).fill(ATTRIBUTE_WEIGHTS[name]));
  const count = vertexCountOf(geometry);
  const values = new Float32Array(count * Math.max(1, weights.length));
  let offset = 0;
  for (const [, accessor] of used) {
    const floats = floatsOf(accessor);
    const width = WIDTHS[accessor.type];
    for (let vertex = 0; vertex < count; vertex++) {
      for (let i = 0; i < width; i++) values[vertex * weights.length + offset + i] = floats[vertex * width + i];
    }
    offset += width;
  }
  return { values, weights };
}
