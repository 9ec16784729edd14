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
import { atRest, childPosers, conversionOf, type Stretch, topPoser } from './pose.ts';
import { childOf, numbersOf, textOf } from './record.ts';

/** Converts an FBX scene. The change of axes and units goes into the top-level nodes; vertices stay as they are. */
export function readFbx(document: FbxDocument, options: FbxOptions): Model {
  const model = emptyModel();
  const { json } = model;
  const { nodes, numbers: nodeNumbers, animated, skins } = readTree(model, document, options);
  warnOfUnsupported(document, options.warn);
  if (nodes.length === 0) return model;
  json.nodes = nodes;

  for (const [node, { joints, bindMatrices }] of skins) {
    const numbers = joints.map((joint) => {
      const found = nodeNumbers.get(joint);
      if (found === undefined) throw new KilnError(`bone "${joint.name}" of "${node.name}" is not in the scene`);
      return found;
    });
    const inverseBindMatrices = addAccessor(model, { array: Float32Array.from(bindMatrices.flat()), type: 'MAT4' });
    json.skins ??= [];
    node.skin = json.skins.push({ name: node.name, joints: numbers, inverseBindMatrices }) - 1;
  }
  if (needsCommonRoot(json)) nodes.push({ name: 'RootNode', children: rootsOf(json) });
  Object.assign(json, { scene: 0, scenes: [{ nodes: rootsOf(json) }] });
  addClips(model, document, animated, options.warn);
  return model;
}

function readTree(model: Model, document: FbxDocument, options: FbxOptions) {
  const nodes: Node[] = [];
  const numbers = new Map<FbxObject, number>();
  const animated: AnimatedNode[] = [];
  const skins = new Map<Node, FbxSkin>();
  const conversion = conversionOf(document.settings);
  const readMesh = createMeshReader(model, options);
  const adopt = (parent: Node | undefined, child: Node) => {
    if (parent) {
      parent.children ??= [];
      parent.children.push(nodes.length);
    }
    nodes.push(child);
    return child;
  };

  type Pending = { object: FbxObject; above?: Stretch; parent?: Node; unit: number };
  const pending = inputsOf(document.scene, 'Model').map((object): Pending => ({ object, unit: 1 }));
  for (let { object, above, parent, unit } of pending) {
    if (numbers.has(object)) continue;
    const { posers, stretch } = above ? childPosers(object, above) : topPoser(object, conversion);
    const shown = readMesh(object);
    for (const poser of posers) {
      const pose = poser.poseAt(atRest);
      if (!Object.values(pose).flat().map(Math.fround).every(Number.isFinite)) {
        throw new KilnError(`the transform of "${object.name}" is out of range`);
      }
      const isOwn = poser === posers.at(-1);
      animated.push({ number: nodes.length, poser, unit, shapes: (isOwn && shown?.shapes) || [] });
      numbers.set(object, nodes.length);
      parent = adopt(parent, { name: isOwn ? object.name : `${object.name}_unscale`, ...withoutDefaults(pose) });
      unit = unit * Math.max(...pose.scale.map(Math.abs)) || unit;
    }
    const node = Object.assign(parent as Node, { mesh: shown?.mesh, extras: userProperties(object) });
    if (shown?.skin) skins.set(node, shown.skin);
    const attachment = addAttachment(model.json, object, Math.abs(conversion.scale[0]), options.warn);
    if (attachment) adopt(node, attachment);
    for (const child of inputsOf(object, 'Model')) pending.push({ object: child, above: stretch, parent, unit });
  }
  return { nodes, numbers, animated, skins };
}

function warnOfUnsupported({ objects }: FbxDocument, warn: (message: string) => void): void {
  const warnings = new Set<string>();
  for (const { record, subtype } of objects) {
    if (childOf(record, 'Pre-Extrapolation') || childOf(record, 'Post-Extrapolation')) {
      warnings.add('a curve goes on past its keys, but will hold its end values; bake the animation on export');
    }
    if (subtype === 'VertexCacheDeformer') warnings.add('vertex caches are left out');
    if (
      textOf(record, 'SkinningType') === 'DualQuaternion' ||
      Array.from(numbersOf(record, 'BlendWeights')).some(Boolean)
    ) {
      warnings.add('a skin uses dual quaternions, and glTF has only linear blending');
    }
  }
  for (const warning of warnings) warn(warning);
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
