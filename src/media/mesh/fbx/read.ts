import { KilnError } from '../../../base/errors.ts';
import type { Gltf, Node } from '../gltf/schema.ts';
import { type Pose, REST_POSE } from '../matrix.ts';
import { addAccessor, emptyModel, type Model } from '../model.ts';
import { descendantsOf, rootsOf } from '../transforms.ts';
import { addAttachment } from './attachments.ts';
import { type AnimatedNode, addClips } from './clips.ts';
import type { FbxSkin } from './deformers.ts';
import { type FbxDocument, type FbxObject, inputsOf } from './document.ts';
import { createMeshReader, type FbxOptions } from './meshes.ts';
import { atRest, conversionOf, createPoser } from './pose.ts';

/** Converts an FBX scene. The change of axes and units goes into the top-level nodes; vertices stay as they are. */
export function readFbx(document: FbxDocument, options: FbxOptions): Model {
  const model = emptyModel();
  const { json } = model;
  const nodes: Node[] = [];
  const conversion = conversionOf(document.settings);
  const readMesh = createMeshReader(model, options);
  const animated = new Map<FbxObject, AnimatedNode>();
  const skins = new Map<Node, FbxSkin>();
  const adopt = (parent: Node | undefined, child: Node) => {
    if (parent) {
      parent.children ??= [];
      parent.children.push(nodes.length);
    }
    return nodes.push(child) - 1;
  };

  type Pending = { object: FbxObject; above: FbxObject | Pose; parent?: Node; unit: number };
  const pending = inputsOf(document.scene, 'Model').map((object): Pending => ({ object, above: conversion, unit: 1 }));
  for (const { object, above, parent, unit } of pending) {
    if (animated.has(object)) continue;
    const poser = createPoser(object, above);
    const pose = poser.poseAt(atRest);
    const shown = readMesh(object);
    const node: Node = {
      name: object.name,
      ...withoutDefaults(pose),
      mesh: shown?.mesh,
      extras: userProperties(object),
    };
    animated.set(object, { number: adopt(parent, node), poser, unit, shapes: shown?.shapes ?? [] });
    if (shown?.skin) skins.set(node, shown.skin);
    const attachment = addAttachment(json, object, Math.abs(conversion.scale[0]), options.warn);
    if (attachment) adopt(node, attachment);
    const childUnit = unit * Math.max(...pose.scale.map(Math.abs)) || unit;
    for (const child of inputsOf(object, 'Model'))
      pending.push({ object: child, above: object, parent: node, unit: childUnit });
  }
  if (nodes.length === 0) return model;
  json.nodes = nodes;

  for (const [node, { joints, bindMatrices }] of skins) {
    const numbers = joints.map((joint) => {
      const found = animated.get(joint);
      if (!found) throw new KilnError(`bone "${joint.name}" of "${node.name}" is not in the scene`);
      return found.number;
    });
    const inverseBindMatrices = addAccessor(model, { array: Float32Array.from(bindMatrices.flat()), type: 'MAT4' });
    json.skins ??= [];
    node.skin = json.skins.push({ name: node.name, joints: numbers, inverseBindMatrices }) - 1;
  }
  if (needsCommonRoot(json)) nodes.push({ name: 'RootNode', children: rootsOf(json) });
  Object.assign(json, { scene: 0, scenes: [{ nodes: rootsOf(json) }] });
  addClips(model, document, [...animated.values()], options.warn);
  return model;
}

function withoutDefaults(pose: Pose): Partial<Pose> {
  const differs = (path: keyof Pose) => pose[path].some((value, i) => Math.abs(value - REST_POSE[path][i]) > 1e-12);
  const paths = (Object.keys(REST_POSE) as (keyof Pose)[]).filter(differs);
  return Object.fromEntries(paths.map((path) => [path, pose[path].map(Math.fround)]));
}

function userProperties({ properties }: FbxObject): object | undefined {
  const entries = [...properties].flatMap(([name, { type, values, byUser }]) => {
    const plain = values.filter((value) => typeof value === 'number' || typeof value === 'string');
    // A number may be followed by its limits, so the type says which is a vector.
    return byUser && plain.length > 0 ? [[name, /vector|color/i.test(type) ? plain : plain[0]]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** glTF wants all the joints of a skin in one tree. */
function needsCommonRoot(json: Gltf): boolean {
  const rootOf: number[] = [];
  for (const root of rootsOf(json)) for (const node of descendantsOf(json, [root])) rootOf[node] = root;
  return json.skins?.some(({ joints }) => joints.some((joint) => rootOf[joint] !== rootOf[joints[0]])) ?? false;
}
