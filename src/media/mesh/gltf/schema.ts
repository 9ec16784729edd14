/** The parts of glTF 2.0's JSON that Kiln reads. Everything else rides along untouched. */

export interface Property {
  name?: string;
  extras?: unknown;
  extensions?: Record<string, Record<string, unknown>>;
}

export const Mode = {
  points: 0,
  lines: 1,
  lineLoop: 2,
  lineStrip: 3,
  triangles: 4,
  triangleStrip: 5,
  triangleFan: 6,
} as const;

export type ElementType = 'SCALAR' | 'VEC2' | 'VEC3' | 'VEC4' | 'MAT2' | 'MAT3' | 'MAT4';

export interface Primitive extends Property {
  attributes: Record<string, number>;
  indices?: number;
  material?: number;
  mode?: number;
  targets?: Record<string, number>[];
}

export interface Mesh extends Property {
  primitives: Primitive[];
  weights?: number[];
}

export interface Node extends Property {
  children?: number[];
  mesh?: number;
  skin?: number;
  camera?: number;
  matrix?: number[];
  translation?: number[];
  rotation?: number[];
  scale?: number[];
  weights?: number[];
}

export interface Skin extends Property {
  joints: number[];
  inverseBindMatrices?: number;
  skeleton?: number;
}

export type Interpolation = 'LINEAR' | 'STEP' | 'CUBICSPLINE';

export interface AnimationSampler extends Property {
  input: number;
  output: number;
  interpolation?: Interpolation;
}

export interface Channel extends Property {
  sampler: number;
  target: Property & { node?: number; path: string };
}

export interface Animation extends Property {
  channels: Channel[];
  samplers: AnimationSampler[];
}

export interface TextureInfo extends Property {
  index: number;
  texCoord?: number;
  scale?: number;
  strength?: number;
}

export interface Material extends Property {
  pbrMetallicRoughness?: {
    baseColorFactor?: number[];
    baseColorTexture?: TextureInfo;
    metallicFactor?: number;
    roughnessFactor?: number;
    metallicRoughnessTexture?: TextureInfo;
  };
  normalTexture?: TextureInfo;
  occlusionTexture?: TextureInfo;
  emissiveTexture?: TextureInfo;
  emissiveFactor?: number[];
  alphaMode?: 'OPAQUE' | 'MASK' | 'BLEND';
  alphaCutoff?: number;
  doubleSided?: boolean;
}

export interface Texture extends Property {
  source?: number;
  sampler?: number;
}

export interface Camera extends Property {
  type: 'perspective' | 'orthographic';
  perspective?: { yfov: number; znear: number; zfar?: number; aspectRatio?: number };
  orthographic?: { xmag: number; ymag: number; znear: number; zfar: number };
}

/** glTF's JSON, less the tables that say where bytes lie. */
export interface Gltf extends Property {
  asset: Property & { version: string; generator?: string; copyright?: string };
  extensionsUsed?: string[];
  extensionsRequired?: string[];
  scene?: number;
  scenes?: (Property & { nodes?: number[] })[];
  nodes?: Node[];
  meshes?: Mesh[];
  skins?: Skin[];
  animations?: Animation[];
  materials?: Material[];
  textures?: Texture[];
  samplers?: (Property & { magFilter?: number; minFilter?: number; wrapS?: number; wrapT?: number })[];
  images?: (Property & { uri?: string; mimeType?: string; bufferView?: number })[];
  cameras?: Camera[];
}

export interface StoredAccessor extends Property {
  bufferView?: number;
  byteOffset?: number;
  componentType: number;
  normalized?: boolean;
  count: number;
  type: ElementType;
  min?: number[];
  max?: number[];
  sparse?: {
    count: number;
    indices: { bufferView: number; byteOffset?: number; componentType: number };
    values: { bufferView: number; byteOffset?: number };
  };
}

export interface StoredView extends Property {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
  byteStride?: number;
  target?: number;
}

/** glTF's JSON as it lies in a file. */
export interface StoredGltf extends Gltf {
  accessors?: StoredAccessor[];
  bufferViews?: StoredView[];
  buffers?: (Property & { uri?: string; byteLength: number })[];
}
