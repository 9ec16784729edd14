import { type Accessor, countOf, gather, pickRows } from './accessor.ts';
import { type Attributes, type Geometry, mapValues, renumber } from './geometry.ts';
import { vertexNormals } from './normals.ts';
import { firstEqualRows, lookUp } from './weld.ts';

/** An attribute as OBJ and FBX store it: a list of values, and for each corner of each face, which value it has. */
export interface CornerAttribute {
  values: Accessor;
  indices: Uint32Array;
}

export interface CornerMesh {
  /** Each corner's point. */
  points: Uint32Array;
  /** Positions, and whatever else is stored once for each point. */
  pointAttributes: Attributes;
  targets: Attributes[];
  cornerAttributes: Record<string, CornerAttribute>;
}

/** Makes equal values share an index, so that corners which are alike become one vertex. */
export function cornerAttribute(values: Accessor, indices: Uint32Array): CornerAttribute {
  return { values, indices: lookUp(firstEqualRows([values.array], countOf(values)), indices) };
}

/** The geometry that draws these corners, with one vertex for each distinct combination of values. */
export function geometryOfCorners(mesh: CornerMesh, mode: number, corners: Uint32Array): Geometry {
  const columns = [mesh.points, ...Object.values(mesh.cornerAttributes).map(({ indices }) => indices)];
  const rows = columns.map((column) => lookUp(column, corners));
  const { order, indices } = renumber(firstEqualRows(rows, corners.length), corners.length);
  const firstCorners = lookUp(corners, order);
  const points = lookUp(mesh.points, firstCorners);
  const atPoints = (attributes: Attributes) => mapValues(attributes, (values) => gather(values, points));
  const atCorners = mapValues(mesh.cornerAttributes, ({ values, indices }) =>
    gather(values, lookUp(indices, firstCorners)),
  );
  return {
    mode,
    indices,
    attributes: { ...atPoints(mesh.pointAttributes), ...atCorners },
    targets: mesh.targets.map(atPoints),
  };
}

/** Normals that are shared by the corners at a point which are in the same smoothing group. */
export function smoothNormals(
  positions: Float32Array,
  points: Uint32Array,
  groups: Uint32Array,
  triangleCorners: Uint32Array,
): CornerAttribute {
  const { order, indices } = renumber(firstEqualRows([points, groups], points.length), points.length);
  const split = pickRows(positions, 3, lookUp(points, order));
  return cornerAttribute({ array: vertexNormals(split, lookUp(indices, triangleCorners)), type: 'VEC3' }, indices);
}

/** A smoothing group that no other face is in. */
export function flatGroup(face: number): number {
  return 0xffffffff - face;
}
