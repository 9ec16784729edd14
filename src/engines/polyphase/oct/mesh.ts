import { KilnError } from '../../../base/errors.ts';
import { rangeOf } from '../../../media/mesh/accessor.ts';
import { IDENTITY, type Matrix, type Pose } from '../../../media/mesh/matrix.ts';
import { isConsole, type Platform } from '../platforms.ts';
import { type Identity, newHeader, OctWriter } from './stream.ts';

const MAX_CONSOLE_VERTICES = 65535;
const UV_MAPS = 2;
const SHAPE_IDS = { box: 1, sphere: 2, hull: 6 };
export const TICKS_PER_SECOND = 1000;
/** The engine's allowance for a pose that reaches outside the resting mesh. */
const BOUNDS_SCALE = 1.1;

/** A triangle list with one material. Each array has a fixed number of values a vertex. */
export interface Surface {
  positions: Float32Array;
  normals: Float32Array;
  uvs: [Float32Array, Float32Array];
  /** RGBA. Static meshes only. */
  colors?: Uint8Array;
  /** Four of each a vertex, the strongest first. Skeletal meshes only. */
  skin?: { bones: Uint8Array; weights: Float32Array };
  indices: Uint32Array;
}

export interface CollisionShape extends Pick<Pose, 'translation' | 'rotation'> {
  kind: keyof typeof SHAPE_IDS;
  /** Half extents, a radius, or a hull's points. */
  values: Iterable<number> & { length: number };
}

export interface Bone {
  name: string;
  /** An earlier bone, or -1. */
  parent: number;
  inverseBind: Matrix;
}

/** Linear keys. Times are in ticks. */
export interface Keys {
  times: number[];
  values: number[][];
}

export interface Clip {
  name: string;
  duration: number;
  channels: ({ bone: number } & Record<keyof Pose, Keys>)[];
  events: { name: string; keys: Keys }[];
}

export interface Rig {
  bones: Bone[];
  clips: Clip[];
}

/** Consoles cut indices to 16 bits as they load them, which would scramble the mesh. */
export function checkVertexCount(count: number, platform: Platform): void {
  if (count <= MAX_CONSOLE_VERTICES || !isConsole(platform)) return;
  const advice = 'split it, or keep it off this platform with a .meta file';
  throw new KilnError(`the mesh has ${count} vertices, but a console takes ${MAX_CONSOLE_VERTICES}; ${advice}`);
}

function writeVector(writer: OctWriter, values: Float32Array, vertex: number, width: number): void {
  for (let at = vertex * width, end = at + width; at < end; at++) writer.f32(values[at]);
}

function writeBounds(writer: OctWriter, positions: Float32Array): OctWriter {
  const { min, max } = rangeOf(positions, 3);
  const [x, y, z] = min.map((least, axis) => (least + max[axis]) / 2);
  let furthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    furthest = Math.max(
      furthest,
      (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2,
    );
  }
  return writer.floats([x, y, z, Math.sqrt(furthest)]);
}

function writeKeys(writer: OctWriter, { times, values }: Keys): void {
  writer.u32(times.length);
  for (const [key, time] of times.entries()) writer.f32(time).floats(values[key]);
}

export function encodeStaticMesh(
  identity: Identity,
  { positions, normals, uvs, colors, indices }: Surface,
  options: { material: string; triangleCollision: boolean; shapes: CollisionShape[] },
): Uint8Array {
  const count = positions.length / 3;
  const writer = new OctWriter().header(newHeader('StaticMesh', identity)).u32(count).u32(indices.length).u32(UV_MAPS);
  writer
    .reference(options.material)
    .bool(options.triangleCollision)
    .bool(colors !== undefined);
  for (let vertex = 0; vertex < count; vertex++) {
    writeVector(writer, positions, vertex, 3);
    writeVector(writer, uvs[0], vertex, 2);
    writeVector(writer, uvs[1], vertex, 2);
    writeVector(writer, normals, vertex, 3);
    if (colors) for (let channel = 0; channel < 4; channel++) writer.u8(colors[vertex * 4 + channel]);
  }
  writer.bytes(indices);

  const isCompound = options.shapes.length > 0;
  writer.bool(isCompound).u32(options.shapes.length);
  for (const { kind, values, translation, rotation } of options.shapes) {
    writer.u32(SHAPE_IDS[kind]);
    if (kind === 'hull') writer.u32(values.length / 3);
    writer.floats(values).floats(translation).floats(rotation);
  }
  return writeBounds(writer, positions).finish();
}

export function encodeSkeletalMesh(
  identity: Identity,
  { positions, normals, uvs, skin, indices }: Surface & Required<Pick<Surface, 'skin'>>,
  material: string,
  { bones, clips }: Rig,
): Uint8Array {
  const count = positions.length / 3;
  const [animationLookupMesh, inverseRoot] = ['', IDENTITY];
  const writer = new OctWriter().header(newHeader('SkeletalMesh', identity)).u32(count).u32(indices.length);
  writer.reference(material).reference(animationLookupMesh).floats(inverseRoot);

  writer.u32(bones.length);
  for (const [index, bone] of bones.entries())
    writer.string(bone.name).u32(index).u32(bone.parent).floats(bone.inverseBind);

  writer.u32(clips.length);
  for (const { name, duration, channels, events } of clips) {
    writer.string(name).f32(duration).f32(TICKS_PER_SECOND).u32(channels.length);
    for (const { bone, translation, rotation, scale } of channels) {
      writer.u32(bone);
      for (const keys of [translation, rotation, scale]) writeKeys(writer, keys);
    }
    writer.u32(events.length);
    for (const event of events) writeKeys(writer.string(event.name), event.keys);
  }

  for (let vertex = 0; vertex < count; vertex++) {
    writeVector(writer, positions, vertex, 3);
    writeVector(writer, uvs[0], vertex, 2);
    writeVector(writer, normals, vertex, 3);
    for (let slot = 0; slot < 4; slot++) writer.u8(skin.bones[vertex * 4 + slot]);
    writeVector(writer, skin.weights, vertex, 4);
  }
  return writeBounds(writer.bytes(indices), positions).f32(BOUNDS_SCALE).finish();
}
