import { KilnError } from '../../../base/errors.ts';

/** A kind of value; so many numbers; a list of one shape; or an object, whose other keys may hold anything. */
type Shape = 'string' | 'number' | number | [Shape] | { [key: string]: Shape };

const MAX_DEPTH = 200;
const REQUIRED = new Set(['index', 'primitives', 'attributes', 'channels', 'target', 'joints']);

const named = { name: 'string', extensions: {} } as const;
const textureSlot = {
  index: 'number',
  texCoord: 'number',
  scale: 'number',
  strength: 'number',
  extensions: {},
} as const;

/** Numbers that refer to other things are left to `checkModel`, and accessors' layouts to their reader. */
const GLTF: Shape = {
  extensions: {},
  extensionsUsed: ['string'],
  extensionsRequired: ['string'],
  accessors: [named],
  buffers: [{ uri: 'string' }],
  bufferViews: [{ ...named, byteOffset: 'number', byteLength: 'number' }],
  images: [{ ...named, uri: 'string', mimeType: 'string' }],
  samplers: [{ wrapS: 'number', wrapT: 'number', minFilter: 'number', magFilter: 'number' }],
  textures: [named],
  cameras: [{ ...named, perspective: {}, orthographic: {} }],
  scenes: [{ ...named, nodes: ['number'] }],
  skins: [{ ...named, joints: ['number'] }],
  nodes: [{ ...named, children: ['number'], weights: ['number'], translation: 3, rotation: 4, scale: 3, matrix: 16 }],
  meshes: [
    { ...named, weights: ['number'], primitives: [{ attributes: {}, targets: [{}], mode: 'number', extensions: {} }] },
  ],
  animations: [{ ...named, samplers: [{ interpolation: 'string' }], channels: [{ target: { path: 'string' } }] }],
  materials: [
    {
      ...named,
      alphaMode: 'string',
      alphaCutoff: 'number',
      emissiveFactor: 3,
      emissiveTexture: textureSlot,
      normalTexture: textureSlot,
      occlusionTexture: textureSlot,
      pbrMetallicRoughness: {
        baseColorFactor: 4,
        baseColorTexture: textureSlot,
        metallicFactor: 'number',
        roughnessFactor: 'number',
        metallicRoughnessTexture: textureSlot,
      },
    },
  ],
};

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** Later steps walk and copy `extras` and extensions by recursion. */
function checkDepth(value: Fields, depth: number): void {
  if (depth > MAX_DEPTH) throw new KilnError(`the glTF's JSON nests more than ${MAX_DEPTH} deep`);
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (isObject(child)) checkDepth(child, depth + 1);
}

/** What is wrong with a value, after the path to the part at fault: `.scale is not 3 numbers`. */
type Check = (value: unknown, depth: number) => string | undefined;

function listCheck(check: Check): Check {
  return (value, depth) => {
    if (!Array.isArray(value)) return ' is not a list';
    for (let index = 0; index < value.length; index++) {
      const fault = check(value[index], depth + 1);
      if (fault) return `[${index}]${fault}`;
    }
  };
}

function objectCheck(shape: Record<string, Shape>): Check {
  const checks = new Map(Object.entries(shape).map(([key, part]) => [key, checkOf(part)]));
  const required = [...checks.keys()].filter((key) => REQUIRED.has(key));
  return (value, depth) => {
    if (!isObject(value) || Array.isArray(value)) return ' is not an object';
    for (const key in value) {
      const field = value[key];
      const check = checks.get(key);
      // Some exporters write null for a key that they have no value for.
      if (check && field === null) delete value[key];
      else if (check) {
        const fault = check(field, depth + 1);
        if (fault) return `.${key}${fault}`;
      } else if (isObject(field)) checkDepth(field, depth + 1);
    }
    for (const key of required) if (value[key] === undefined) return `.${key} is missing`;
  };
}

function checkOf(shape: Shape): Check {
  if (shape === 'string') return (value) => (typeof value === 'string' ? undefined : ' is not text');
  if (shape === 'number') return (value) => (Number.isFinite(value) ? undefined : ' is not a number');
  if (typeof shape !== 'number') return Array.isArray(shape) ? listCheck(checkOf(shape[0])) : objectCheck(shape);
  return (value) =>
    Array.isArray(value) && value.length === shape && value.every(Number.isFinite)
      ? undefined
      : ` is not ${shape} numbers`;
}

const checkGltf = checkOf(GLTF);

/** Refuses a glTF in which a key that Kiln reads holds the wrong kind of value, and drops those that hold null. */
export function checkShape(json: object): void {
  const fault = checkGltf(json, 1);
  if (fault) throw new KilnError(`the glTF's ${fault.slice(1)}`);
}
