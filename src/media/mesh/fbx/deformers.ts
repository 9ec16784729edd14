import { KilnError } from '../../../base/errors.ts';
import type { Attributes } from '../geometry.ts';
import type { Allowance } from '../limits.ts';
import { IDENTITY, type Matrix, normalMatrix, transformVectors } from '../matrix.ts';
import { type FbxObject, inputsOf, numberProperty } from './document.ts';
import { childOf, numbersOf } from './record.ts';

export interface FbxSkin {
  joints: FbxObject[];
  /** From the mesh node's space to each joint's, at binding. */
  bindMatrices: Matrix[];
  attributes: Attributes;
}

export interface BlendShape {
  channel: FbxObject;
  name: string;
  weight: number;
  target: Attributes;
}

type Influence = [joint: number, weight: number];

/** Every influence is kept, four to a set. A point that has none follows `node`, the mesh's own. */
export function readSkin(
  geometry: FbxObject,
  node: FbxObject,
  pointCount: number,
  allow: Allowance,
): FbxSkin | undefined {
  const joints: FbxObject[] = [];
  const bindMatrices: Matrix[] = [];
  const [skin] = inputsOf(geometry, 'Deformer', 'Skin');
  if (!skin) return undefined;
  const influences = Array.from({ length: pointCount }, (): Influence[] => []);
  const jointOf = (bone: FbxObject, matrix: Matrix) => {
    if (!joints.includes(bone)) bindMatrices[joints.push(bone) - 1] = matrix;
    return joints.indexOf(bone);
  };
  for (const cluster of inputsOf(skin, 'Deformer', 'Cluster')) {
    const [bone] = inputsOf(cluster, 'Model');
    if (!bone || !(childOf(cluster.record, 'Transform') || childOf(cluster.record, 'Weights'))) continue;
    const matrix = Array.from(numbersOf(cluster.record, 'Transform'));
    if (matrix.length !== 16 || !matrix.every(Number.isFinite))
      throw new KilnError(`bone "${bone.name}" has no bind pose`);
    // glTF wants the last row exact, and exporters leave rounding errors in it.
    const joint = jointOf(
      bone,
      matrix.map((value, i) => (i % 4 === 3 ? IDENTITY[i] : value)),
    );
    const points = numbersOf(cluster.record, 'Indexes');
    const weights = numbersOf(cluster.record, 'Weights');
    for (let i = 0; i < points.length; i++) {
      const list = influences[points[i]];
      if (!list || !(weights[i] > 0)) continue;
      const same = list.find(([other]) => other === joint);
      if (same) same[1] += weights[i];
      else list.push([joint, weights[i]]);
    }
  }
  if (joints.length === 0) return undefined;
  for (const list of influences) if (list.length === 0) list.push([jointOf(node, IDENTITY), 1]);
  return { joints, bindMatrices, attributes: influenceAttributes(influences, joints.length, allow) };
}

function influenceAttributes(influences: Influence[][], jointCount: number, allow: Allowance): Attributes {
  const setCount = Math.ceil(influences.reduce((most, list) => Math.max(most, list.length), 0) / 4);
  const length = influences.length * 4;
  allow(setCount * length * 6);
  const sets = Array.from({ length: setCount }, () => ({
    joints: jointCount > 256 ? new Uint16Array(length) : new Uint8Array(length),
    weights: new Float32Array(length),
  }));
  influences.forEach((list, point) => {
    const total = list.reduce((sum, [, weight]) => sum + weight, 0);
    // Heaviest first, for the engines that read only one set.
    for (const [rank, [joint, weight]] of list.sort((a, b) => b[1] - a[1]).entries()) {
      sets[rank >> 2].joints[point * 4 + (rank & 3)] = joint;
      sets[rank >> 2].weights[point * 4 + (rank & 3)] = weight / total;
    }
  });
  return Object.fromEntries(
    sets.flatMap(({ joints, weights }, set) => [
      [`JOINTS_${set}`, { array: joints, type: 'VEC4' }],
      [`WEIGHTS_${set}`, { array: weights, type: 'VEC4' }],
    ]),
  );
}

export function readBlendShapes(
  geometry: FbxObject,
  pointCount: number,
  transform: Matrix,
  allow: Allowance,
  warn: (message: string) => void,
): BlendShape[] {
  const channels = inputsOf(geometry, 'Deformer', 'BlendShape').flatMap((deformer) => inputsOf(deformer, 'Deformer'));
  const shapes = channels.flatMap((channel): BlendShape[] => {
    const stages = inputsOf(channel, 'Geometry', 'Shape');
    const record = stages.at(-1)?.record;
    if (!record) return [];
    if (stages.length > 1) warn(`blend shape "${channel.name}" has in-between shapes; only its final shape is kept`);
    const points = numbersOf(record, 'Indexes');
    // Blender masks a shape with a percentage for each point, in the field meant for those of in-between shapes.
    const fullWeights = numbersOf(channel.record, 'FullWeights');
    const mask = stages.length === 1 && points.length > 1 && fullWeights.length === points.length ? fullWeights : [];
    const spread = (field: string, matrix: Matrix) => {
      allow(pointCount * 12);
      const moves = transformVectors(matrix, numbersOf(record, field), 0);
      const array = new Float32Array(pointCount * 3);
      for (let i = 0; i < points.length * 3; i++) {
        const entry = Math.floor(i / 3);
        array[points[entry] * 3 + (i % 3)] = moves[i] * ((mask[entry] ?? 100) / 100) || 0;
      }
      return { array, type: 'VEC3', sparse: true } as const;
    };
    const target = { POSITION: spread('Vertices', transform), NORMAL: spread('Normals', normalMatrix(transform)) };
    const percent = numberProperty(
      channel.properties,
      'DeformPercent',
      numbersOf(channel.record, 'DeformPercent')[0] || 0,
    );
    // Maya puts the deformer's name before the channel's.
    const owner = inputsOf(geometry, 'Deformer', 'BlendShape').find(({ name }) => channel.name.startsWith(`${name}.`));
    return [{ channel, name: channel.name.slice(owner ? owner.name.length + 1 : 0), weight: percent / 100, target }];
  });
  if (shapes.some(({ target }) => target.NORMAL.array.some((value) => value !== 0))) return shapes;
  return shapes.map((shape) => ({ ...shape, target: { POSITION: shape.target.POSITION } }));
}
