import { type Accessor, floatsOf, putValues, rangeOf } from './accessor.ts';
import { INSTANCING } from './gltf/extensions.ts';
import type { Mesh, Node, Skin } from './gltf/schema.ts';
import { workspace } from './kernel.ts';
import { compose, IDENTITY, type Matrix, multiply } from './matrix.ts';
import type { Model } from './model.ts';
import { sceneNodes, worldTransforms } from './transforms.ts';

export type Bounds = { min: number[]; max: number[] };

const emptyBounds = (): Bounds => ({ min: Array(3).fill(Infinity), max: Array(3).fill(-Infinity) });
const ranges = new WeakMap<Accessor, Bounds>();

function include(bounds: Bounds, axis: number, least: number, greatest: number): void {
  if (least < bounds.min[axis]) bounds.min[axis] = least;
  if (greatest > bounds.max[axis]) bounds.max[axis] = greatest;
}

/** The box around a mesh in its own space, and that box's longest side. */
export function positionRange({ accessors }: Model, { primitives }: Mesh): Bounds & { size: number } {
  const bounds = emptyBounds();
  for (const { attributes } of primitives) {
    const positions = accessors[attributes.POSITION];
    if (!positions) continue;
    const range = ranges.get(positions) ?? rangeOf(floatsOf(positions), 3);
    ranges.set(positions, range);
    for (let axis = 0; axis < 3; axis++) include(bounds, axis, range.min[axis], range.max[axis]);
  }
  return { ...bounds, size: Math.max(0, ...bounds.max.map((max, axis) => max - bounds.min[axis])) };
}

/**
 * A box around the default scene at rest, with skins applied and morph targets not.
 * It is made of each mesh's own box, so it is loose around a mesh that is turned at an angle.
 */
export function sceneBounds(model: Model): Bounds | undefined {
  const { nodes = [], meshes = [], skins = [] } = model.json;
  const worlds = worldTransforms(model.json);
  const bounds = emptyBounds();
  for (const number of sceneNodes(model.json)) {
    const node = nodes[number];
    if (node.mesh === undefined) continue;
    const mesh = meshes[node.mesh];
    if (node.skin !== undefined && mesh.primitives.every(({ attributes }) => 'WEIGHTS_0' in attributes)) {
      includeSkinned(bounds, model, mesh, jointMatrices(model, skins[node.skin], worlds));
      continue;
    }
    const box = positionRange(model, mesh);
    for (const instance of instancesOf(model, node)) includeBox(bounds, box, multiply(worlds[number], instance));
  }
  if (![...bounds.min, ...bounds.max].every(Number.isFinite)) return undefined;
  return { min: bounds.min.map(Math.fround), max: bounds.max.map(Math.fround) };
}

function includeBox(bounds: Bounds, box: Bounds, matrix: Matrix): void {
  for (let axis = 0; axis < 3; axis++) {
    let least = matrix[12 + axis];
    let greatest = least;
    for (let from = 0; from < 3; from++) {
      const factor = matrix[from * 4 + axis];
      least += Math.min(factor * box.min[from], factor * box.max[from]);
      greatest += Math.max(factor * box.min[from], factor * box.max[from]);
    }
    include(bounds, axis, least, greatest);
  }
}

export function instancesOf({ accessors }: Model, node: Node): Matrix[] {
  const attributes = node.extensions?.[INSTANCING]?.attributes as Record<string, number> | undefined;
  const [translations, rotations, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const accessor = accessors[attributes?.[name] ?? -1];
    return accessor ? floatsOf(accessor) : undefined;
  });
  const count = rotations ? rotations.length / 4 : ((translations ?? scales)?.length ?? 3) / 3;
  return Array.from({ length: count }, (_, i) =>
    compose({
      translation: translations && [...translations.subarray(i * 3, i * 3 + 3)],
      rotation: rotations && [...rotations.subarray(i * 4, i * 4 + 4)],
      scale: scales && [...scales.subarray(i * 3, i * 3 + 3)],
    }),
  );
}

function jointMatrices({ accessors }: Model, { joints, inverseBindMatrices }: Skin, worlds: Matrix[]): Float32Array {
  const binds = accessors[inverseBindMatrices ?? -1]?.array;
  const bindOf = (joint: number) => (binds ? [...binds.subarray(joint * 16, joint * 16 + 16)] : IDENTITY);
  return Float32Array.from(joints.flatMap((node, joint) => multiply(worlds[node], bindOf(joint))));
}

function includeSkinned(bounds: Bounds, { accessors }: Model, mesh: Mesh, matrices: Float32Array): void {
  for (const { attributes } of mesh.primitives) {
    if (attributes.POSITION === undefined) continue;
    const put = (name: string) => putValues(space, accessors[attributes[name]]);
    const { length } = accessors[attributes.POSITION].array;
    const space = workspace();
    const [posed, positions, joints] = [space.zeros(length * 4), put('POSITION'), space.put(matrices)];
    for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
      space.loops.addSkinned(
        posed,
        positions,
        put(`JOINTS_${set}`),
        put(`WEIGHTS_${set}`),
        length / 3,
        joints,
        matrices.length / 16,
      );
    }
    includeBox(bounds, rangeOf(space.take(posed, Float32Array, length), 3), IDENTITY);
  }
}
