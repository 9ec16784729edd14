import { KilnError } from '../../../base/errors.ts';
import { sampleCurve } from '../animation/resample.ts';
import type { Track } from '../animation/track.ts';
import type { Animation } from '../gltf/schema.ts';
import type { Pose } from '../matrix.ts';
import type { Model } from '../model.ts';
import { sharingAccessors } from '../share.ts';
import { type Curve, knotsOf, readCurves, TICKS_PER_SECOND } from './curve.ts';
import type { BlendShape } from './deformers.ts';
import { type FbxDocument, type FbxObject, inputsOf, numberProperty } from './document.ts';
import { atRest, type Poser, type PoseSource } from './pose.ts';
import { childOf, childrenOf, type FbxRecord } from './record.ts';

export interface AnimatedNode {
  number: number;
  poser: Poser;
  /** Metres in the scene for each unit of its translation. */
  unit: number;
  shapes: BlendShape[];
}

/** Of a sampled curve: metres, radians, or a difference in scale or weight. */
const MAX_ERROR = 0.0001;
/** Keys closer than this were baked frame by frame. Between them, a blend of Euler angles would only add wobble. */
const BAKED_SPAN = 1 / 19;
const WIDTHS = { translation: 3, rotation: 4, scale: 3 };
const TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** The curves for each component of an object's property in one take. Empty if the take leaves it alone. */
type FindCurves = (object: FbxObject, property: string) => (Curve | undefined)[];

/** Adds a clip for each take, starting at time 0, with its curves sampled into linear keys. */
export function addClips(
  model: Model,
  document: FbxDocument,
  nodes: AnimatedNode[],
  warn: (message: string) => void,
): void {
  if (document.version < 7000 && childrenOf(childOf(document.root, 'Takes'), 'Take').some(hasKeys)) {
    throw new KilnError('animation in FBX 6 cannot be read; export it as FBX 2011 or later');
  }
  const store = sharingAccessors();
  for (const stack of document.objects.filter(({ kind }) => kind === 'AnimationStack')) {
    const [layer, ...more] = inputsOf(stack, 'AnimationLayer').filter(({ inputs }) => inputs.length > 0);
    if (!layer) continue;
    if (more.length > 0) warn(`take "${stack.name}" has several layers, and only the first is used; bake it on export`);
    const { findCurves, start, end } = readTake(stack, layer);
    const clip: Animation = { name: stack.name, channels: [], samplers: [] };
    for (const node of nodes) {
      for (const { path, times, values } of sampleNode(node, findCurves, start, end)) {
        const input = store(model, { array: times, type: 'SCALAR' });
        const output = store(model, { array: values, type: TYPES[path as keyof typeof TYPES] });
        clip.channels.push({ sampler: clip.samplers.push({ input, output }) - 1, target: { node: node.number, path } });
      }
    }
    if (clip.channels.length > 0) model.json.animations = [...(model.json.animations ?? []), clip];
  }
}

function hasKeys(record: FbxRecord): boolean {
  return record.name === 'Key' || record.children.some(hasKeys);
}

function readTake(stack: FbxObject, layer: FbxObject): { findCurves: FindCurves; start: number; end: number } {
  const curvesByGroup = new Map(inputsOf(layer, 'AnimationCurveNode').map((group) => [group, readCurves(group)]));
  const findCurves: FindCurves = (object, name) => {
    const input = object.inputs.find((each) => each.property === name && curvesByGroup.has(each.object));
    return (input && curvesByGroup.get(input.object)) ?? [];
  };
  const [start, end] = ['LocalStart', 'LocalStop'].map(
    (name) => numberProperty(stack.properties, name, 0) / TICKS_PER_SECOND,
  );
  if (end > start) return { findCurves, start, end };
  const knots = knotsOf([...curvesByGroup.values()].flat());
  return { findCurves, start: knots[0], end: knots[knots.length - 1] };
}

function sampleNode(
  { poser, unit, shapes }: AnimatedNode,
  findCurves: FindCurves,
  start: number,
  end: number,
): Track[] {
  const tracks: Track[] = [];
  const sample = (path: string, width: number, curves: (Curve | undefined)[], valueAt: (time: number) => number[]) => {
    if (!curves.some(Boolean)) return;
    const knots = [start, ...knotsOf(curves).filter((time) => time > start && time < end), end];
    // Subtracting `start` and adding it back could land just before a key at which the curve jumps.
    const exact = new Map(knots.map((time) => [time - start, time]));
    const curve = (time: number) => valueAt(exact.get(time) ?? time + start);
    tracks.push(sampleCurve({ path, width }, [...exact.keys()], curve, toleranceOf(path), BAKED_SPAN));
  };
  const restScale = Math.max(...poser.poseAt(atRest).scale.map(Math.abs)) || 1;
  const toleranceOf = (path: string) =>
    MAX_ERROR * (path === 'translation' ? 1 / unit : path === 'scale' ? restScale : 1);

  for (const path of Object.keys(WIDTHS) as (keyof Pose)[]) {
    const inputs = poser.inputs[path].map(([object, property]) => ({
      object,
      property,
      curves: findCurves(object, property),
    }));
    const at =
      (time: number): PoseSource =>
      (object, property) => {
        const curves = inputs.find((input) => input.object === object && input.property === property)?.curves;
        return atRest(object, property).map((rest, axis) => curves?.[axis]?.valueAt(time) ?? rest);
      };
    sample(
      path,
      WIDTHS[path],
      inputs.flatMap(({ curves }) => curves),
      (time) => poser.poseAt(at(time))[path],
    );
  }
  const percents = shapes.map(({ channel }) => findCurves(channel, 'DeformPercent')[0]);
  sample('weights', shapes.length, percents, (time) =>
    shapes.map(({ weight }, i) => (percents[i]?.valueAt(time) ?? weight * 100) / 100),
  );
  return tracks;
}
