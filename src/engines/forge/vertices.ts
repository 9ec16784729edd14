import { type Accessor, floatsOf, WIDTHS } from '../../media/mesh/accessor.ts';
import { type Attributes, type Geometry, mapValues, vertexCountOf } from '../../media/mesh/geometry.ts';
import { generateNormals } from '../../media/mesh/normals.ts';
import { generateTangents } from '../../media/mesh/tangents.ts';
import { triangulate } from '../../media/mesh/triangulate.ts';

const INFLUENCES = 4;

export interface VertexFormat {
  tangents: boolean;
  skinned: boolean;
}

/** The four heaviest joints of each vertex, out of all its sets. */
function heaviestInfluences(attributes: Attributes): Attributes {
  const sets = [];
  for (let set = 0; attributes[`JOINTS_${set}`] && attributes[`WEIGHTS_${set}`]; set++) {
    sets.push({ joints: attributes[`JOINTS_${set}`].array, weights: floatsOf(attributes[`WEIGHTS_${set}`]) });
  }
  if (sets.length === 1) return { JOINTS_0: attributes.JOINTS_0, WEIGHTS_0: attributes.WEIGHTS_0 };
  const joints = new Uint16Array(sets[0].joints.length);
  const weights = new Float32Array(joints.length);
  for (let at = 0; at < joints.length; at += INFLUENCES) {
    const kept = sets
      .flatMap((set) => [at, at + 1, at + 2, at + 3].map((i) => ({ joint: set.joints[i], weight: set.weights[i] })))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, INFLUENCES);
    const total = kept.reduce((sum, { weight }) => sum + weight, 0) || 1;
    for (const [slot, { joint, weight }] of kept.entries()) {
      joints[at + slot] = joint;
      weights[at + slot] = weight / total;
    }
  }
  return { JOINTS_0: { array: joints, type: 'VEC4' }, WEIGHTS_0: { array: weights, type: 'VEC4' } };
}

/** A triangle list with exactly the attributes that the format's vertices have. */
export function conform(source: Geometry, { tangents, skinned }: VertexFormat): Geometry {
  const names = ['POSITION', 'NORMAL', ...(tangents ? ['TANGENT'] : [])];
  const pick = (from: Attributes) => Object.fromEntries(Object.entries(from).filter(([name]) => names.includes(name)));
  const attributes: Attributes = {
    ...pick(source.attributes),
    TEXCOORD_0: source.attributes.TEXCOORD_0 ?? { array: new Float32Array(vertexCountOf(source) * 2), type: 'VEC2' },
    ...(skinned && heaviestInfluences(source.attributes)),
  };
  const geometry = generateNormals(triangulate({ ...source, attributes, targets: source.targets.map(pick) }));
  return tangents && !attributes.TANGENT ? generateTangents(geometry) : geometry;
}

/** One geometry of several that `conform` made. A morph target that one lacks does not move it. */
export function concatenate(geometries: Geometry[]): Geometry {
  if (geometries.length === 1) return geometries[0];
  const starts = [0];
  for (const [index, geometry] of geometries.entries()) starts.push(starts[index] + vertexCountOf(geometry));
  const join = (sets: (Attributes | undefined)[]) =>
    mapValues<Accessor, Accessor>(Object.assign({}, ...sets), ({ type }, name) => {
      const array = new Float32Array(starts[geometries.length] * WIDTHS[type]);
      for (const [index, set] of sets.entries()) {
        if (set?.[name]) array.set(floatsOf(set[name]), starts[index] * WIDTHS[type]);
      }
      return { array, type };
    });

  const indices = new Uint32Array(geometries.reduce((sum, geometry) => sum + geometry.indices.length, 0));
  let to = 0;
  for (const [index, geometry] of geometries.entries()) {
    for (const vertex of geometry.indices) indices[to++] = vertex + starts[index];
  }
  const targetCount = geometries.reduce((most, { targets }) => Math.max(most, targets.length), 0);
  return {
    mode: geometries[0].mode,
    indices,
    attributes: join(geometries.map(({ attributes }) => attributes)),
    targets: Array.from({ length: targetCount }, (_, target) => join(geometries.map(({ targets }) => targets[target]))),
  };
}
