import { KilnError } from '../../../base/errors.ts';
import { srgbToLinear } from '../../image/light.ts';
import { type CornerAttribute, type CornerMesh, cornerAttribute, flatGroup, smoothNormals } from '../corners.ts';
import { GrowingArray } from '../growing-array.ts';
import { determinant, type Matrix, normalMatrix, transformVectors } from '../matrix.ts';
import { triangulatePolygon } from '../polygon.ts';
import { normalizeVectors } from '../vectors.ts';
import { childOf, childrenOf, type FbxRecord, numbersOf, textOf } from './record.ts';

export interface Polygons {
  mesh: CornerMesh;
  pointCount: number;
  /** The corners of the triangles, by the number of their material in the node. */
  triangles: Map<number, Uint32Array>;
}

/** For each corner, its point and its face. */
interface Topology {
  name: string;
  points: Uint32Array;
  faces: Uint32Array;
}

/** Reads a mesh record's points, faces and layers, with the node's geometric transform applied. */
export function readPolygons(record: FbxRecord, name: string, transform: Matrix): Polygons {
  const positions = transformVectors(transform, whole(numbersOf(record, 'Vertices'), 3, name));
  const topology = readTopology(record, name, positions.length / 3);
  const triangles = triangulateFaces(record, topology, positions);
  if (determinant(transform) < 0) for (const corners of triangles.values()) corners.reverse();

  const cornerAttributes: CornerMesh['cornerAttributes'] = {
    NORMAL: readNormals(record, topology, transform) ?? makeNormals(record, topology, positions, triangles),
  };
  const addLayers = (
    kind: string,
    semantic: string,
    field: string,
    width: 2 | 4,
    convert: (value: number, i: number) => number,
  ) => {
    const layers = childrenOf(record, kind).map((layer) => ({
      layer,
      values: whole(numbersOf(layer, field), width, name),
    }));
    for (const [set, { layer, values }] of layers.filter(({ values }) => values.length > 0).entries()) {
      const indices = layerIndices(layer, `${field.replace(/s$/, '')}Index`, values.length / width, topology);
      const array = Float32Array.from(values).map(convert);
      cornerAttributes[`${semantic}_${set}`] = cornerAttribute({ array, type: `VEC${width}` }, indices);
    }
  };
  addLayers('LayerElementUV', 'TEXCOORD', 'UV', 2, (value, i) => (i % 2 === 1 ? 1 - value : value));
  addLayers('LayerElementColor', 'COLOR', 'Colors', 4, (value, i) => {
    const clamped = Math.min(1, Math.max(0, value));
    return i % 4 === 3 ? clamped : srgbToLinear(clamped);
  });
  const pointAttributes = { POSITION: { array: positions, type: 'VEC3' } } as const;
  const mesh = { points: topology.points, pointAttributes, targets: [], cornerAttributes };
  return { mesh, pointCount: positions.length / 3, triangles };
}

function whole(values: ArrayLike<number>, width: number, name: string): ArrayLike<number> {
  let sound = values.length % width === 0;
  for (let i = 0; sound && i < values.length; i++) sound = Number.isFinite(Math.fround(values[i]));
  if (!sound) throw new KilnError(`mesh "${name}" has a value that is missing or not a number`);
  return values;
}

function readTopology(record: FbxRecord, name: string, pointCount: number): Topology {
  const written = numbersOf(record, 'PolygonVertexIndex');
  const points = new Uint32Array(written.length);
  const faces = new Uint32Array(written.length);
  for (let corner = 0, face = 0; corner < written.length; corner++) {
    // A face's last corner has its bits inverted.
    points[corner] = written[corner] < 0 ? ~written[corner] : written[corner];
    faces[corner] = written[corner] < 0 ? face++ : face;
    if (points[corner] >= pointCount)
      throw new KilnError(`mesh "${name}" uses point ${points[corner]}, but has ${pointCount}`);
  }
  return { name, points, faces };
}

function triangulateFaces(
  record: FbxRecord,
  { points, faces }: Topology,
  positions: Float32Array,
): Map<number, Uint32Array> {
  const layer = childOf(record, 'LayerElementMaterial');
  const materials = numbersOf(layer, 'Materials');
  const byFace = textOf(layer, 'MappingInformationType') === 'ByPolygon';
  const lists = new Map<number, GrowingArray<Uint32Array>>();
  for (let start = 0, end = 1; start < points.length; end++) {
    if (end < points.length && faces[end] === faces[start]) continue;
    if (end - start >= 3) {
      const material = materials[byFace ? faces[start] : 0] ?? 0;
      const list = lists.get(material) ?? new GrowingArray(Uint32Array);
      lists.set(material, list);
      triangulatePolygon(positions, points, start, end, list);
    }
    start = end;
  }
  return new Map([...lists].sort(([a], [b]) => a - b).map(([material, list]) => [material, list.finish()]));
}

/** Which of a layer's values each corner has. */
function layerIndices(
  layer: FbxRecord,
  indexField: string,
  valueCount: number,
  { name, points, faces }: Topology,
): Uint32Array {
  const mapping = textOf(layer, 'MappingInformationType');
  const table = textOf(layer, 'ReferenceInformationType') === 'Direct' ? [] : numbersOf(layer, indexField);
  const keys = mapping === 'ByPolygon' ? faces : /^ByVert|^ByControlPoint/.test(mapping) ? points : undefined;
  const indices = new Uint32Array(points.length);
  for (let corner = 0; corner < indices.length && mapping !== 'AllSame'; corner++) {
    const key = keys ? keys[corner] : corner;
    // A corner that was never given a value has -1.
    const index = table.length > 0 ? Math.max(0, table[key]) : key;
    if (!(index < valueCount)) throw new KilnError(`the ${layer.name} of mesh "${name}" has too few values`);
    indices[corner] = index;
  }
  return indices;
}

function readNormals(record: FbxRecord, topology: Topology, transform: Matrix): CornerAttribute | undefined {
  const layer = childOf(record, 'LayerElementNormal');
  const values = numbersOf(layer, 'Normals');
  if (!layer || values.length === 0 || values.length % 3 !== 0) return undefined;
  const array = normalizeVectors(transformVectors(normalMatrix(transform), values, 0));
  return cornerAttribute({ array, type: 'VEC3' }, layerIndices(layer, 'NormalsIndex', values.length / 3, topology));
}

/** From smoothing groups. Smoothing by edge is simplified: the mesh is flat if every edge is hard, and else smooth. */
function makeNormals(
  record: FbxRecord,
  { points, faces }: Topology,
  positions: Float32Array,
  triangles: Map<number, Uint32Array>,
): CornerAttribute {
  const layer = childOf(record, 'LayerElementSmoothing');
  const smoothing = Array.from(numbersOf(layer, 'Smoothing'));
  const byFace = textOf(layer, 'MappingInformationType') === 'ByPolygon';
  const allSmooth = Number(!layer || smoothing.some((value) => value !== 0));
  const groups = faces.map((face) => (byFace ? smoothing[face] : allSmooth) || flatGroup(face));
  return smoothNormals(
    positions,
    points,
    groups,
    Uint32Array.from([...triangles.values()].flatMap((list) => [...list])),
  );
}
