import { KilnError } from '../../base/errors.ts';
import { floatsOf } from '../../media/mesh/accessor.ts';
import { instancesOf } from '../../media/mesh/bounds.ts';
import { type Attributes, geometryOf } from '../../media/mesh/geometry.ts';
import { Mode, type Primitive } from '../../media/mesh/gltf/schema.ts';
import {
  determinant,
  IDENTITY,
  type Matrix,
  multiply,
  normalMatrix,
  transformVectors,
} from '../../media/mesh/matrix.ts';
import type { Model } from '../../media/mesh/model.ts';
import { textureSlots } from '../../media/mesh/texture-roles.ts';
import { sceneNodes, worldTransforms } from '../../media/mesh/transforms.ts';
import { triangulate } from '../../media/mesh/triangulate.ts';
import { normalizeVectors } from '../../media/mesh/vectors.ts';
import type { Surface } from './fbmesh.ts';

/** Where one copy of a mesh stands: by its node's transform, or by its joints' matrices. */
export interface Placement {
  world: Matrix;
  joints?: Matrix[];
}

const UNMOVED: Placement = { world: IDENTITY };

/** Every copy is stored whole, and the engine holds the file in memory. */
const MAX_BYTES = 2 ** 30;
const MAX_SURFACES = 2 ** 18;
const TOLERANCE = 1e-4;

export function isMoved({ world, joints }: Placement): boolean {
  return (joints?.flat() ?? world).some((value, at) => Math.abs(value - IDENTITY[at % 16]) > TOLERANCE);
}

/** By mesh, each copy that the scene shows. The engine draws every mesh, so one that no node uses stays as it is. */
export function placementsOf(model: Model): Placement[][] {
  const { nodes = [], meshes = [], skins = [] } = model.json;
  const worlds = worldTransforms(model.json);
  const placements = meshes.map((): Placement[] => []);
  for (const number of sceneNodes(model.json)) {
    const { mesh, skin } = nodes[number];
    if (mesh === undefined) continue;
    const { joints, inverseBindMatrices = -1 } = skins[skin ?? -1] ?? {};
    const binds = model.accessors[inverseBindMatrices]?.array;
    const bindOf = (joint: number) => (binds ? [...binds.subarray(joint * 16, joint * 16 + 16)] : IDENTITY);
    const posed = joints?.map((node, joint) => multiply(worlds[node], bindOf(joint)));
    for (const instance of instancesOf(model, nodes[number])) {
      placements[mesh].push({ world: multiply(worlds[number], instance), joints: posed });
    }
  }
  return placements.map((copies) => (copies.length > 0 ? copies : [UNMOVED]));
}

/** Moves each vector by the weighted matrices of its vertex's joints. With `w` 0 they are directions. */
function blend(vectors: Float32Array, attributes: Attributes, matrices: Matrix[], w: 0 | 1): Float32Array {
  const blended = new Float32Array(vectors.length);
  for (let set = 0; attributes[`JOINTS_${set}`] && attributes[`WEIGHTS_${set}`]; set++) {
    const joints = attributes[`JOINTS_${set}`].array;
    const weights = floatsOf(attributes[`WEIGHTS_${set}`]);
    for (let slot = 0; slot < weights.length; slot++) {
      if (weights[slot] === 0) continue;
      const matrix = matrices[joints[slot]];
      if (!matrix) throw new KilnError(`a vertex names joint ${joints[slot]}, which its skin lacks`);
      const at = (slot >> 2) * 3;
      const [x, y, z] = [vectors[at], vectors[at + 1], vectors[at + 2]];
      for (let axis = 0; axis < 3; axis++) {
        const moved = matrix[axis] * x + matrix[4 + axis] * y + matrix[8 + axis] * z + matrix[12 + axis] * w;
        blended[at + axis] += weights[slot] * moved;
      }
    }
  }
  return blended;
}

function place(attributes: Attributes, indices: Uint32Array, placement: Placement) {
  const positions = floatsOf(attributes.POSITION);
  const normals = attributes.NORMAL && floatsOf(attributes.NORMAL);
  const { world } = placement;
  const joints = attributes.JOINTS_0 && attributes.WEIGHTS_0 ? placement.joints : undefined;
  if (joints ? !isMoved(placement) : world.every((value, at) => value === IDENTITY[at])) {
    return { positions, normals, indices };
  }
  const matrices = joints ?? [world];
  const move = (vectors: Float32Array, by: Matrix[], w: 0 | 1) =>
    joints ? blend(vectors, attributes, by, w) : transformVectors(by[0], vectors, w);
  return {
    positions: move(positions, matrices, 1),
    normals: normals && normalizeVectors(move(normals, matrices.map(normalMatrix), 0)),
    // A mirror turns triangles inside out.
    indices: determinant(matrices[0]) < 0 ? indices.toReversed() : indices,
  };
}

type UvTransform = { texCoord?: number; offset?: number[]; scale?: number[]; rotation?: number };

/** The one UV set is the base colour's, or else that of the material's first texture. */
function uvsOf({ json }: Model, { material = -1 }: Primitive, attributes: Attributes, transforms: boolean) {
  const own = json.materials?.[material] ?? {};
  const info = own.pbrMetallicRoughness?.baseColorTexture ?? textureSlots(own)[0]?.[1];
  const transform: UvTransform = (transforms && info?.extensions?.KHR_texture_transform) || {};
  const { texCoord = info?.texCoord ?? 0, offset = [0, 0], scale = [1, 1], rotation = 0 } = transform;
  const accessor = attributes[`TEXCOORD_${texCoord}`];
  if (!accessor) return undefined;
  const uvs = floatsOf(accessor).slice();
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  for (let at = 0; at < uvs.length; at += 2) {
    const [u, v] = [uvs[at] * scale[0], uvs[at + 1] * scale[1]];
    uvs[at] = offset[0] + cos * u + sin * v;
    uvs[at + 1] = offset[1] - sin * u + cos * v;
  }
  return uvs;
}

/** The triangles of every mesh. Without `placements`, they and their UVs stay as the file stores them. */
export function surfacesOf(model: Model, materials: string[], placements?: Placement[][]): Surface[] {
  const surfaces: Surface[] = [];
  let bytes = 0;
  for (const [meshNumber, { primitives }] of (model.json.meshes ?? []).entries()) {
    for (const [number, primitive] of primitives.entries()) {
      if ((primitive.mode ?? Mode.triangles) < Mode.triangles || primitive.attributes.POSITION === undefined) continue;
      const { attributes, indices } = triangulate(geometryOf(model, primitive));
      const triangles = indices.subarray(0, indices.length - (indices.length % 3));
      const copies = placements?.[meshNumber] ?? [UNMOVED];
      const uvs = uvsOf(model, primitive, attributes, placements !== undefined);
      bytes += copies.length * (attributes.POSITION.array.length * 8 + (uvs?.byteLength ?? 0) + triangles.byteLength);
      if (bytes > MAX_BYTES || surfaces.length + copies.length > MAX_SURFACES) {
        throw new KilnError(`with a copy for each node, its meshes pass 1 GiB or ${MAX_SURFACES} parts; split it`);
      }
      const material = materials[primitive.material ?? -1] ?? 'default';
      for (const [copy, placement] of copies.entries()) {
        const name = `Mesh_${meshNumber}_${number}${copy > 0 ? `_${copy}` : ''}`;
        surfaces.push({ name, material, uvs, ...place(attributes, triangles, placement) });
      }
    }
  }
  return surfaces;
}
