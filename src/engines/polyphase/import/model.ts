import { KilnError } from '../../../base/errors.ts';
import { floatsOf, rangeOf } from '../../../media/mesh/accessor.ts';
import { geometryOf } from '../../../media/mesh/geometry.ts';
import { type Mesh, Mode } from '../../../media/mesh/gltf/schema.ts';
import {
  compose,
  decompose,
  IDENTITY,
  invert,
  type Matrix,
  multiply,
  transformVectors,
} from '../../../media/mesh/matrix.ts';
import type { Model } from '../../../media/mesh/model.ts';
import { generateNormals } from '../../../media/mesh/normals.ts';
import { textureSlots } from '../../../media/mesh/texture-roles.ts';
import { parentsOf, sceneNodes, worldTransforms } from '../../../media/mesh/transforms.ts';
import { triangulate } from '../../../media/mesh/triangulate.ts';
import { weld } from '../../../media/mesh/weld.ts';
import type { Asset, Context } from '../../../plugin/plugin.ts';
import { loadModel } from '../../../plugins/mesh/load.ts';
import { type CollisionShape, checkVertexCount, encodeSkeletalMesh, encodeStaticMesh } from '../oct/mesh.ts';
import { identityOf } from '../oct/stream.ts';
import type { OctSettings } from '../settings.ts';
import { readEngineShape } from './engine-shape.ts';
import { importMaterials, numbered } from './materials.ts';
import { rigOf, type SkinRig } from './rig.ts';
import { joinPieces, joinSkins, type Piece } from './surface.ts';

/** The editor's prefixes for meshes that are collision shapes. */
const SHAPES: Record<string, CollisionShape['kind'] | undefined> = { UBX: 'box', USP: 'sphere', UCX: 'hull' };

/** A Polyphase mesh has one material and at most one skeleton, so a model may become several. */
interface Part {
  material?: number;
  rig?: SkinRig;
  pieces: Piece[];
}

type Placement = Omit<Piece, 'geometry'> & { rig?: SkinRig };

function shapeOf(model: Model, mesh: Mesh, kind: CollisionShape['kind'], transform: Matrix): CollisionShape {
  const { translation, rotation, scale } = decompose(transform);
  const corners = mesh.primitives.flatMap(({ attributes }) => [...floatsOf(model.accessors[attributes.POSITION])]);
  const points = transformVectors(compose({ scale }), corners);
  if (kind === 'hull') return { kind, values: points, translation, rotation };
  const { min, max } = rangeOf(points, 3);
  const halves = min.map((least, axis) => (max[axis] - least) / 2);
  const middle = min.map((least, axis) => least + halves[axis]);
  const centre = [...transformVectors(compose({ translation, rotation }), middle)];
  return { kind, values: kind === 'box' ? halves : [Math.max(...halves)], translation: centre, rotation };
}

/** How a mesh that hangs from a joint joins that joint's skin, so that it moves with it. */
function carrierOf(
  node: number,
  rigs: Map<number, SkinRig>,
  parents: number[],
  worlds: Matrix[],
): Placement | undefined {
  for (let above = node; above >= 0; above = parents[above]) {
    for (const rig of rigs.values()) {
      const bone = rig.nodes.indexOf(above);
      if (!rig.boneOfJoint.includes(bone)) continue;
      const inBone = multiply(invert(worlds[above]), worlds[node]);
      return { rig, bone, transform: multiply(invert(rig.bones[bone].inverseBind), inBone) };
    }
  }
  return undefined;
}

function takeApart(model: Model, settings: OctSettings) {
  const { nodes = [], meshes = [], skins = [], animations = [], materials = [] } = model.json;
  const worlds = worldTransforms(model.json);
  const parents = parentsOf(model.json);
  const scene = sceneNodes(model.json);
  const usedSkins = new Set(scene.flatMap((node) => nodes[node].skin ?? []));
  const rigs = new Map([...usedSkins].map((skin) => [skin, rigOf(model, skins[skin])]));
  const parts = new Map<string, Part>();
  const shapes: CollisionShape[] = [];
  const unsupported = new Set<string>();

  for (const index of scene) {
    const { mesh: meshIndex = -1, skin, name } = nodes[index];
    const mesh = meshes[meshIndex];
    if (!mesh) continue;
    const placed = settings.apply_transforms ? worlds[index] : IDENTITY;
    const kind = SHAPES[mesh.name?.slice(0, 3) ?? ''] ?? SHAPES[name?.slice(0, 3) ?? ''];
    if (kind) {
      shapes.push(shapeOf(model, mesh, kind, worlds[index]));
      continue;
    }
    if (nodes[index].extensions?.EXT_mesh_gpu_instancing) unsupported.add('instances');
    const carried = carrierOf(index, rigs, parents, worlds);
    for (const primitive of mesh.primitives) {
      const { attributes, material, mode = Mode.triangles } = primitive;
      if (mode < Mode.triangles || attributes.POSITION === undefined) {
        unsupported.add('points and lines');
        continue;
      }
      const own = attributes.JOINTS_0 === undefined ? undefined : rigs.get(skin ?? -1);
      const { rig, ...placement }: Placement = own
        ? { rig: own, transform: own.transform }
        : (carried ?? { transform: placed });
      if (primitive.targets?.length) unsupported.add('morph targets');
      if (rig && attributes.COLOR_0 !== undefined) unsupported.add('vertex colours on a skinned mesh');
      if (rig && attributes.JOINTS_1 !== undefined) unsupported.add('over four bones a vertex');
      for (const [slot, { extensions }] of textureSlots(materials[material ?? -1] ?? {})) {
        if (slot !== 'baseColorTexture') unsupported.add(slot);
        else if (extensions?.KHR_texture_transform?.rotation) unsupported.add('texture rotation');
      }

      const key = `${rig && [...rigs.values()].indexOf(rig)} ${material}`;
      const part = parts.get(key) ?? { material, rig, pieces: [] };
      const geometry = weld(generateNormals(triangulate({ ...geometryOf(model, primitive), targets: [] })));
      part.pieces.push({ geometry, ...placement });
      parts.set(key, part);
    }
  }
  const bones = new Set([...rigs.values()].flatMap((rig) => rig.nodes));
  const moved = animations.flatMap(({ channels }) => channels.map(({ target }) => target.node ?? -1));
  if (moved.some((node) => !bones.has(node) && !nodes[node]?.name?.startsWith('Event_'))) {
    unsupported.add('animation of anything but bones');
  }
  return { parts: [...parts.values()], shapes, unsupported };
}

/** The meshes, materials and textures of a model, by asset name. The first mesh is called `name`. */
export async function importModel(asset: Asset<OctSettings>, name: string, context: Context) {
  const { settings } = asset;
  const model = asset.extension === '.dae' ? readEngineShape(asset.bytes) : await loadModel(asset, context);
  const { parts, shapes, unsupported } = takeApart(model, settings);
  if (parts.length === 0) throw new KilnError('the model has no triangles; set import = false to ship it as it is');
  const firstStatic = parts.find(({ rig }) => !rig);
  if (shapes.length > 0 && !firstStatic) unsupported.add('collision shapes on a skinned mesh');
  if (unsupported.size > 0) context.warn(`Polyphase's meshes have no place for: ${[...unsupported].join(', ')}`);

  const used = [...new Set(parts.flatMap(({ material }) => material ?? []))];
  const { names, made } = await importMaterials(model, used, name, settings, context);
  const meshes = parts.map((part, index): [string, Uint8Array] => {
    const { rig, pieces } = part;
    const identity = identityOf(numbered(name, index));
    const material = names.get(part.material ?? -1) ?? 'M_Default';
    const surface = joinPieces(pieces);
    checkVertexCount(surface.positions.length / 3, settings.platform);
    const collision = { triangleCollision: settings.triangle_collision, shapes: part === firstStatic ? shapes : [] };
    const bytes = rig
      ? encodeSkeletalMesh(identity, { ...surface, skin: joinSkins(pieces, rig.boneOfJoint) }, material, rig)
      : encodeStaticMesh(identity, surface, { material, ...collision });
    return [identity.name, bytes];
  });
  return [...meshes, ...made];
}
