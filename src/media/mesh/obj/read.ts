import { KilnError } from '../../../base/errors.ts';
import { srgbToLinear } from '../../image/light.ts';
import { type Accessor, sequence } from '../accessor.ts';
import {
  addClassicMaterial,
  type ClassicMap,
  type ClassicMaterial,
  plainMaterial,
  withNeededUvs,
} from '../classic-material.ts';
import {
  type CornerAttribute,
  type CornerMesh,
  cornerAttribute,
  geometryOfCorners,
  smoothNormals,
} from '../corners.ts';
import { type Attributes, addGeometry } from '../geometry.ts';
import { type Mesh, Mode, type Node, type Primitive } from '../gltf/schema.ts';
import { GrowingArray } from '../growing-array.ts';
import { emptyModel, type Model } from '../model.ts';
import { triangulatePolygon } from '../polygon.ts';
import { rootsOf } from '../transforms.ts';
import { normalizeVectors } from '../vectors.ts';
import { type Obj, type ObjPart, parseObj } from './parse.ts';

export interface ObjOptions {
  /** For what lies outside any object or group. */
  name: string;
  materialNamed(name: string): ClassicMaterial | undefined;
  pathOf(map: ClassicMap): string;
}

/** Each object becomes a node, with its groups as children. OBJ has no units or axes, so coordinates stay as they are. */
export function readObj(bytes: Uint8Array, options: ObjOptions): Model {
  const obj = parseObj(bytes);
  if (obj.hasCurves) throw new KilnError('the OBJ has free-form curves or surfaces; export it as polygons');
  if (obj.positions.length === 0) throw new KilnError('the OBJ has no vertices');
  const model = emptyModel();
  const pointAttributes: Attributes = { POSITION: { array: obj.positions, type: 'VEC3' } };
  if (obj.colors) pointAttributes.COLOR_0 = linearColors(obj.colors);
  const drawn = obj.parts
    .map((part) => ({ part, corners: cornersOf(obj, part) }))
    .filter(({ corners }) => corners.length > 0);
  const tree = createTree(model, options.name);
  if (drawn.length === 0) {
    const indices = sequence(obj.positions.length / 3);
    tree.add({}, addGeometry(model, { mode: Mode.points, indices, attributes: pointAttributes, targets: [] }));
  }

  const uvs = cornerAttribute({ array: obj.uvs, type: 'VEC2' }, obj.corners.uvs);
  const normals = completeNormals(
    obj,
    drawn.filter(({ part }) => part.mode === Mode.triangles).map(({ corners }) => corners),
  );
  const materialNumber = materialTable(model, options);
  for (const { part, corners } of drawn) {
    const mesh: CornerMesh = { points: obj.corners.points, pointAttributes, targets: [], cornerAttributes: {} };
    const has = (indices: Uint32Array) => corners.some((corner) => indices[corner] > 0);
    if (part.mode === Mode.triangles) mesh.cornerAttributes.NORMAL = normals;
    if (has(obj.corners.uvs)) mesh.cornerAttributes.TEXCOORD_0 = uvs;
    const material = materialNumber(part.material);
    const geometry = withNeededUvs(geometryOfCorners(mesh, part.mode, corners), model.json.materials?.[material]);
    tree.add(part, { ...addGeometry(model, geometry), material });
  }
  return { ...model, json: { ...model.json, scene: 0, scenes: [{ nodes: rootsOf(model.json) }] } };
}

/** Three corners to a triangle, two to a line segment, one to a point. */
function cornersOf({ positions, corners }: Obj, { mode, ranges }: ObjPart): Uint32Array {
  const list = new GrowingArray(Uint32Array);
  const bounds = ranges.finish();
  for (let element = 0; element < bounds.length; element += 2) {
    const start = bounds[element];
    const end = bounds[element + 1];
    if (mode === Mode.triangles) triangulatePolygon(positions, corners.points, start, end, list);
    else if (mode === Mode.points) for (let corner = start; corner < end; corner++) list.push(corner);
    else for (let half = start * 2 + 1; half < end * 2 - 1; half++) list.push(half >> 1);
  }
  return list.finish();
}

/** The file's normals, with those that it lacks or gives as zero worked out from the smoothing groups. */
function completeNormals({ positions, normals, corners }: Obj, triangleLists: Uint32Array[]): CornerAttribute {
  const isUsable = (index: number) =>
    index > 0 && (normals[index * 3] !== 0 || normals[index * 3 + 1] !== 0 || normals[index * 3 + 2] !== 0);
  const given = normalizeVectors(normals.slice());
  if (corners.normals.every(isUsable)) return cornerAttribute({ array: given, type: 'VEC3' }, corners.normals);
  const triangles = new GrowingArray(Uint32Array);
  for (const list of triangleLists) for (let i = 0; i < list.length; i++) triangles.push(list[i]);
  const made = smoothNormals(positions, corners.points, corners.groups, triangles.finish());
  const array = new Float32Array(given.length + made.values.array.length);
  array.set(given);
  array.set(made.values.array, given.length);
  const indices = corners.normals.map((index, corner) =>
    isUsable(index) ? index : given.length / 3 + made.indices[corner],
  );
  return { values: { array, type: 'VEC3' }, indices };
}

/** Scanners and Blender write sRGB, from 0 to 1 or to 255. A vertex without a colour is white. */
function linearColors(colors: Float32Array): Accessor {
  const white = colors.some((value) => value > 2) ? 255 : 1;
  const linear = (value: number) => (Number.isNaN(value) ? 1 : srgbToLinear(Math.min(1, Math.max(0, value / white))));
  return { array: colors.map(linear), type: 'VEC3' };
}

/** A part with no material gets a plain one too, since glTF's default material is a metal. */
function materialTable(model: Model, { materialNamed, pathOf }: ObjOptions): (name?: string) => number {
  const numbers = new Map<string | undefined, number>();
  return (name) => {
    if (!numbers.has(name)) {
      const material = name === undefined ? plainMaterial('default') : (materialNamed(name) ?? plainMaterial(name));
      numbers.set(name, addClassicMaterial(model, material, pathOf));
    }
    return numbers.get(name) as number;
  };
}

function createTree({ json }: Model, defaultName: string) {
  const nodes: Node[] = [];
  const meshes: Mesh[] = [];
  const numbers = new Map<string, number>();
  Object.assign(json, { nodes, meshes });
  const nodeFor = (object?: string, group?: string): Node => {
    const key = JSON.stringify([object, group]);
    if (!numbers.has(key)) {
      const parent = object !== undefined && group !== undefined ? nodeFor(object) : {};
      numbers.set(key, nodes.length);
      parent.children ??= [];
      parent.children.push(nodes.push({ name: group ?? object ?? defaultName }) - 1);
    }
    return nodes[numbers.get(key) as number];
  };
  return {
    add({ object, group }: Pick<ObjPart, 'object' | 'group'>, primitive: Primitive): void {
      const node = nodeFor(object, group === object ? undefined : group);
      node.mesh ??= meshes.push({ name: node.name, primitives: [] }) - 1;
      meshes[node.mesh].primitives.push(primitive);
    },
  };
}
