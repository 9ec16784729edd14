import { KilnError } from '../../../base/errors.ts';
import { type Accessor, countOf } from '../accessor.ts';
import { workspace } from '../kernel.ts';
import type { Model } from '../model.ts';
import { imagesOfTexture, textureSlots } from '../texture-roles.ts';
import { descendantsOf, rootsOf } from '../transforms.ts';
import { INSTANCING } from './extensions.ts';
import type { Animation, Gltf, Primitive } from './schema.ts';

const ATTRIBUTE_TYPES: Record<string, string> = {
  POSITION: 'VEC3',
  NORMAL: 'VEC3',
  TEXCOORD: 'VEC2',
  JOINTS: 'VEC4',
  WEIGHTS: 'VEC4',
};
const TRACK_TYPES: Record<string, string> = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' };

/** Refuses a model that later steps could not trust: a number that refers to nothing, sizes that disagree, a cycle. */
export function checkModel({ json, accessors }: Model): void {
  checkNodes(json);
  json.nodes?.forEach((node, number) => {
    const instances = Object.values(node.extensions?.[INSTANCING]?.attributes ?? {});
    for (const accessor of instances) item(accessors, accessor, 'accessor', `node ${number}`);
  });
  json.meshes?.forEach((mesh, number) => {
    for (const primitive of mesh.primitives) checkPrimitive(primitive, json, accessors, `mesh ${number}`);
  });
  json.skins?.forEach(({ joints, inverseBindMatrices }, number) => {
    for (const joint of joints) item(json.nodes, joint, 'node', `skin ${number}`);
    if (inverseBindMatrices === undefined) return;
    const matrices = item(accessors, inverseBindMatrices, 'accessor', `skin ${number}`);
    if (matrices.array.length < joints.length * 16) throw new KilnError(`skin ${number} has too few bind matrices`);
  });
  json.animations?.forEach((animation, number) => {
    checkAnimation(animation, json, accessors, `animation ${number}`);
  });
  json.materials?.forEach((material, number) => {
    for (const [, { index }] of textureSlots(material)) item(json.textures, index, 'texture', `material ${number}`);
  });
  json.textures?.forEach((texture, number) => {
    for (const image of imagesOfTexture(texture)) item(json.images, image, 'image', `texture ${number}`);
  });
}

function item<T>(list: T[] | undefined, number: number, kind: string, owner: string): T {
  const found = typeof number === 'number' ? list?.[number] : undefined;
  if (!found) throw new KilnError(`${owner} refers to ${kind} ${number}, which does not exist`);
  return found;
}

function checkNodes(json: Gltf): void {
  const { nodes = [], scenes = [] } = json;
  const hasParent = new Set<number>();
  nodes.forEach(({ children = [], mesh, skin, camera }, number) => {
    const owner = `node ${number}`;
    if (mesh !== undefined) item(json.meshes, mesh, 'mesh', owner);
    if (skin !== undefined) item(json.skins, skin, 'skin', owner);
    if (camera !== undefined) item(json.cameras, camera, 'camera', owner);
    for (const child of children) {
      item(nodes, child, 'node', owner);
      if (hasParent.has(child)) throw new KilnError(`node ${child} has more than one parent`);
      hasParent.add(child);
    }
  });
  if (descendantsOf(json, rootsOf(json)).length < nodes.length) throw new KilnError('a node is its own ancestor');
  scenes.forEach((scene, number) => {
    for (const node of scene.nodes ?? []) item(nodes, node, 'node', `scene ${number}`);
  });
}

function checkPrimitive(primitive: Primitive, json: Gltf, accessors: Accessor[], owner: string): void {
  if (primitive.material !== undefined) item(json.materials, primitive.material, 'material', owner);
  if (Object.keys(primitive.attributes).length === 0)
    throw new KilnError(`${owner} has a primitive with no attributes`);
  let vertexCount: number | undefined;
  for (const [name, number] of [primitive.attributes, ...(primitive.targets ?? [])].flatMap(Object.entries)) {
    const accessor = item(accessors, number, 'accessor', owner);
    vertexCount ??= countOf(accessor);
    if (countOf(accessor) !== vertexCount) throw new KilnError(`the attributes of ${owner} differ in length`);
    const type = ATTRIBUTE_TYPES[name.split('_')[0]] ?? accessor.type;
    if (accessor.type !== type) throw new KilnError(`${name} of ${owner} is not ${type}`);
  }
  if (primitive.indices === undefined) return;
  const { array, type } = item(accessors, primitive.indices, 'accessor', owner);
  const unsigned = array instanceof Uint16Array || array instanceof Uint32Array || array instanceof Uint8Array;
  if (!unsigned || type !== 'SCALAR') throw new KilnError(`the indices of ${owner} are not unsigned integers`);
  const space = workspace();
  const largest = space.loops.largestIndex(space.put(array), array.length, array.BYTES_PER_ELEMENT);
  if (largest >= (vertexCount ?? 0)) throw new KilnError(`${owner} uses vertex ${largest}, but has ${vertexCount}`);
}

function checkAnimation({ samplers, channels }: Animation, json: Gltf, accessors: Accessor[], owner: string): void {
  for (const { input, output, interpolation } of samplers) {
    const keys = item(accessors, input, 'accessor', owner).array.length;
    const perKey =
      countOf(item(accessors, output, 'accessor', owner)) / keys / (interpolation === 'CUBICSPLINE' ? 3 : 1);
    if (!Number.isInteger(perKey) || perKey < 1)
      throw new KilnError(`the times and values of ${owner} differ in number`);
  }
  for (const { sampler, target } of channels) {
    const { type } = accessors[item(samplers, sampler, 'sampler', owner).output];
    if (target.node !== undefined) item(json.nodes, target.node, 'node', owner);
    if (type !== (TRACK_TYPES[target.path] ?? type)) throw new KilnError(`${owner} gives ${target.path} as ${type}`);
  }
}
