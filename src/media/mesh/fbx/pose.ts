import { compose, decompose, IDENTITY, type Matrix, type Pose } from '../matrix.ts';
import { invertQuaternion, multiplyQuaternions, quaternionOfEuler, rotateVector } from '../quaternion.ts';
import { type FbxObject, numberProperty, type Properties, vectorProperty } from './document.ts';

/** The properties that clips animate. Rotation is in degrees. */
export const POSE_PROPERTIES = ['Lcl Translation', 'Lcl Rotation', 'Lcl Scaling'] as const;
export type PoseProperty = (typeof POSE_PROPERTIES)[number];

/** Gives a node's property at the moment in question. */
export type PoseSource = (node: FbxObject, property: PoseProperty) => number[];

export interface Poser {
  /** The node's transform as glTF has it, with pivots, offsets and rotation order folded in. */
  poseAt(source: PoseSource): Pose;
  /** The properties that each part of the pose depends on. */
  inputs: Record<keyof Pose, [FbxObject, PoseProperty][]>;
}

const ROTATION_ORDERS = ['012', '021', '120', '102', '201', '210'].map((order) => [...order].map(Number));
const Inherit = { scaleAfterRotation: 0, plainly: 1, noScale: 2 };

export const atRest: PoseSource = ({ properties }, property) =>
  vectorProperty(properties, property, property === 'Lcl Scaling' ? 1 : 0);

/** What turns the file's axes and units into glTF's: Y up, Z to the front, metres. */
export function conversionOf(settings: Properties): Pose {
  const metres = (Math.abs(numberProperty(settings, 'UnitScaleFactor', 1)) || 1) / 100;
  const axes = ['CoordAxis', 'UpAxis', 'FrontAxis'];
  const columns = axes.map((name, row) => numberProperty(settings, name, row));
  const matrix = [...IDENTITY];
  if (columns.toSorted().join() === '0,1,2') {
    matrix.fill(0, 0, 12);
    for (const [row, name] of axes.entries()) {
      matrix[columns[row] * 4 + row] = numberProperty(settings, `${name}Sign`, 1) < 0 ? -1 : 1;
    }
  }
  // A mirror is written as all three scales negative, because only a uniform scale can be folded into a node.
  const sign = Math.sign(decompose(matrix).scale[0]);
  const { rotation } = decompose(matrix.map((value) => value * sign));
  return { translation: [0, 0, 0], rotation, scale: Array(3).fill(metres * sign) };
}

/** A transform of the node's own geometry, which its children do not inherit. */
export function geometricTransform({ properties }: FbxObject): Matrix {
  return compose({
    translation: vectorProperty(properties, 'GeometricTranslation'),
    rotation: quaternionOfEuler(vectorProperty(properties, 'GeometricRotation')),
    scale: vectorProperty(properties, 'GeometricScaling', 1),
  });
}

/** `above` is the parent, or for a top-level node the conversion of axes and units, which is folded into it. */
export function createPoser(node: FbxObject, above: FbxObject | Pose): Poser {
  const vector = (name: string) => vectorProperty(node.properties, name);
  const active = numberProperty(node.properties, 'RotationActive', 0) !== 0;
  const order = ROTATION_ORDERS[active ? numberProperty(node.properties, 'RotationOrder', 0) : 0];
  const [before, after] = ['PreRotation', 'PostRotation'].map((name) =>
    quaternionOfEuler(active ? vector(name) : [0, 0, 0]),
  );
  const undoAfter = invertQuaternion(after);
  const [rotationOffset, rotationPivot, scalingOffset, scalingPivot] = [
    'RotationOffset',
    'RotationPivot',
    'ScalingOffset',
    'ScalingPivot',
  ].map(vector);
  const inherit = numberProperty(node.properties, 'InheritType', Inherit.scaleAfterRotation);
  const parent = 'record' in above && inherit !== Inherit.plainly ? above : undefined;

  const poseAt = (source: PoseSource): Pose => {
    const turn = quaternionOfEuler(source(node, 'Lcl Rotation'), order);
    const rotation = multiplyQuaternions(multiplyQuaternions(before, turn), undoAfter);
    let scale = source(node, 'Lcl Scaling');
    const arm = scale.map((factor, i) => scalingOffset[i] + scalingPivot[i] * (1 - factor) - rotationPivot[i]);
    const swung = rotateVector(rotation, arm);
    const translation = source(node, 'Lcl Translation').map(
      (move, i) => move + rotationOffset[i] + rotationPivot[i] + swung[i],
    );
    if (parent) scale = compensate(scale, rotation, source(parent, 'Lcl Scaling'), inherit === Inherit.noScale);
    if ('record' in above) return { translation, rotation, scale };
    const factor = above.scale[0];
    return {
      translation: rotateVector(above.rotation, translation).map((value) => value * factor),
      rotation: multiplyQuaternions(above.rotation, rotation),
      scale: scale.map((value) => value * factor),
    };
  };
  const own = (properties: readonly PoseProperty[]) =>
    properties.map((name): [FbxObject, PoseProperty] => [node, name]);
  const pivoted = [rotationPivot, scalingOffset, scalingPivot].flat().some((value) => value !== 0);
  const inputs: Poser['inputs'] = {
    translation: own(pivoted ? POSE_PROPERTIES : ['Lcl Translation']),
    rotation: own(['Lcl Rotation']),
    scale: own(['Lcl Scaling']),
  };
  if (parent) inputs.scale.push([parent, 'Lcl Scaling']);
  return { poseAt, inputs };
}

/**
 * In glTF a child is always stretched along its parent's axes. FBX can instead scale it along its own, or not at all.
 * This is exact when the parent's scale is uniform or the child is at right angles to it; otherwise it would need shear.
 */
function compensate(scale: number[], rotation: number[], parentScale: number[], ignoresParent: boolean): number[] {
  return scale.map((factor, axis) => {
    const direction = rotateVector(
      rotation,
      [0, 1, 2].map((i) => Number(i === axis)),
    );
    const stretch = Math.hypot(...direction.map((value, i) => value * parentScale[i]));
    return (factor * (ignoresParent ? 1 : Math.abs(parentScale[axis]))) / (stretch || 1);
  });
}
