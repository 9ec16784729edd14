import { compose, decompose, IDENTITY, type Matrix, type Pose, REST_POSE } from '../matrix.ts';
import { invertQuaternion, multiplyQuaternions, quaternionOfEuler, rotateVector } from '../quaternion.ts';
import { knotsOf, readCurves } from './curve.ts';
import { type FbxObject, numberProperty, type Properties, vectorProperty } from './document.ts';

/** The properties that clips animate. Rotation is in degrees. */
const POSE_PROPERTIES = ['Lcl Translation', 'Lcl Rotation', 'Lcl Scaling'] as const;
export type PoseProperty = (typeof POSE_PROPERTIES)[number];

/** Gives a node's property at the moment in question. */
export type PoseSource = (node: FbxObject, property: PoseProperty) => number[];

/** One glTF node's transform as a function of FBX properties. */
export interface Poser {
  poseAt(source: PoseSource): Pose;
  /** The properties that each part of the pose depends on. */
  inputs: Record<keyof Pose, [FbxObject, PoseProperty][]>;
}

/** The scale that a node hands down to its children. */
export interface Stretch {
  node: FbxObject;
  at(source: PoseSource): number[];
  inputs: [FbxObject, PoseProperty][];
  /** Whether it ever differs between axes. */
  uneven: boolean;
}

const ROTATION_ORDERS = ['012', '021', '120', '102', '201', '210'].map((order) => [...order].map(Number));
const Inherit = { alongOwnAxes: 0, plainly: 1, noScale: 2 };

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

/** The node's transform with pivots, offsets and rotation order folded in. */
function ownPoser(node: FbxObject): Poser {
  const number = (name: string) => numberProperty(node.properties, name, 0);
  const vector = (name: string) => vectorProperty(node.properties, name);
  const active = number('RotationActive') !== 0 && number('RotationSpaceForLimitOnly') === 0;
  const order = ROTATION_ORDERS[active ? number('RotationOrder') : 0];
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
  const own = (properties: readonly PoseProperty[]) =>
    properties.map((name): [FbxObject, PoseProperty] => [node, name]);
  const pivoted = [rotationPivot, scalingOffset, scalingPivot].flat().some((value) => value !== 0);
  return {
    inputs: {
      translation: own(pivoted ? POSE_PROPERTIES : ['Lcl Translation']),
      rotation: own(['Lcl Rotation']),
      scale: own(['Lcl Scaling']),
    },
    poseAt(source) {
      const turn = quaternionOfEuler(source(node, 'Lcl Rotation'), order);
      const rotation = multiplyQuaternions(multiplyQuaternions(before, turn), undoAfter);
      const scale = source(node, 'Lcl Scaling');
      const arm = scale.map((factor, i) => scalingOffset[i] + scalingPivot[i] * (1 - factor) - rotationPivot[i]);
      const swung = rotateVector(rotation, arm);
      const translation = source(node, 'Lcl Translation').map(
        (move, i) => move + rotationOffset[i] + rotationPivot[i] + swung[i],
      );
      return { translation, rotation, scale };
    },
  };
}

function ownStretch(node: FbxObject): Stretch {
  const groups = node.inputs
    .filter(({ property }) => property === 'Lcl Scaling')
    .map(({ object }) => readCurves(object));
  const rest = atRest(node, 'Lcl Scaling');
  const keyed = groups.flatMap((curves) =>
    knotsOf(curves).map((time) => rest.map((value, axis) => curves[axis]?.valueAt(time) ?? value)),
  );
  const uneven = [rest, ...keyed].some((scale) =>
    scale.some((value) => Math.abs(value - scale[0]) > Math.abs(scale[0]) * 1e-3),
  );
  return { node, uneven, inputs: [[node, 'Lcl Scaling']], at: (source) => source(node, 'Lcl Scaling') };
}

/** A top-level node, which also does the conversion of axes and units. */
export function topPoser(node: FbxObject, conversion: Pose): { posers: Poser[]; stretch: Stretch } {
  const own = ownPoser(node);
  const [factor] = conversion.scale;
  const poseAt = (source: PoseSource) => {
    const { translation, rotation, scale } = own.poseAt(source);
    return {
      translation: rotateVector(conversion.rotation, translation).map((value) => value * factor),
      rotation: multiplyQuaternions(conversion.rotation, rotation),
      scale: scale.map((value) => value * factor),
    };
  };
  return { posers: [{ ...own, poseAt }], stretch: ownStretch(node) };
}

/**
 * The glTF nodes that stand for a child, outermost first. glTF always stretches a child along its parent's axes;
 * FBX can instead scale it along its own, or not at all. Under an uneven scale that takes a second node to undo it.
 */
export function childPosers(node: FbxObject, parent: Stretch): { posers: Poser[]; stretch: Stretch } {
  const own = ownPoser(node);
  const stretch = ownStretch(node);
  const inherit = numberProperty(node.properties, 'InheritType', Inherit.alongOwnAxes);
  if (inherit === Inherit.plainly || (inherit !== Inherit.noScale && !parent.uneven)) return { posers: [own], stretch };
  const inverse = (scale: number[]) => scale.map((value) => 1 / (value || 1));
  const product = (a: number[], b: number[]) => a.map((value, axis) => value * b[axis]);
  const wanted = (source: PoseSource) =>
    inherit === Inherit.noScale
      ? product(stretch.at(source), inverse(source(parent.node, 'Lcl Scaling')))
      : stretch.at(source);
  const inputs = [...stretch.inputs, ...parent.inputs];
  if (!parent.uneven) {
    const poseAt = (source: PoseSource) => ({ ...own.poseAt(source), scale: wanted(source) });
    return { posers: [{ poseAt, inputs: { ...own.inputs, scale: inputs } }], stretch };
  }

  const at = (source: PoseSource) => product(wanted(source), parent.at(source));
  const outer: Poser = {
    inputs: { translation: own.inputs.translation, rotation: [], scale: parent.inputs },
    poseAt: (source) => ({ ...own.poseAt(source), rotation: REST_POSE.rotation, scale: inverse(parent.at(source)) }),
  };
  const inner: Poser = {
    inputs: { translation: [], rotation: own.inputs.rotation, scale: inputs },
    poseAt: (source) => ({ ...own.poseAt(source), translation: REST_POSE.translation, scale: at(source) }),
  };
  // Maya's joints cancel all that their parent hands down, which keeps a chain of them short to evaluate.
  const cancelled = inherit === Inherit.noScale && parent.inputs.length === 1;
  return { posers: [outer, inner], stretch: cancelled ? stretch : { node, at, inputs, uneven: true } };
}
