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

/** What is wrong with a value, after the path to the part at fault: `.scale is not 3 numbers`. */
function faultOf(value: unknown, shape: Shape): string | undefined {
  if (shape === 'string') return typeof value === 'string' ? undefined : ' is not text';
  if (shape === 'number') return Number.isFinite(value) ? undefined : ' is not a number';
  if (typeof shape === 'number') {
    const fits = Array.isArray(value) && value.length === shape && value.every(Number.isFinite);
    return fits ? undefined : ` is not ${shape} numbers`;
  }
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return ' is not a list';
    const index = value.findIndex((item) => faultOf(item, shape[0]));
    return index < 0 ? undefined : `[${index}]${faultOf(value[index], shape[0])}`;
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return ' is not an object';
  const fields = value as Record<string, unknown>;
  for (const key in shape) {
    // Some exporters write null for a key that they have no value for.
    if (fields[key] === null) delete fields[key];
    const fault = fields[key] === undefined ? REQUIRED.has(key) && ' is missing' : faultOf(fields[key], shape[key]);
    if (fault) return `.${key}${fault}`;
  }
}

/** Later steps walk and copy `extras` and extensions by recursion. */
function checkDepth(value: object, depth: number): void {
  if (depth > MAX_DEPTH) throw new KilnError(`the glTF's JSON nests more than ${MAX_DEPTH} deep`);
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === 'object' && child !== null) checkDepth(child, depth + 1);
  }
}

/** Refuses a glTF in which a key that Kiln reads holds the wrong kind of value, and drops those that hold null. */
export function checkShape(json: object): void {
  checkDepth(json, 1);
  const fault = faultOf(json, GLTF);
  if (fault) throw new KilnError(`the glTF's ${fault.slice(1)}`);
}
