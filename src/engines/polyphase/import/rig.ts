import { KilnError } from '../../../base/errors.ts';
import { floatsOf } from '../../../media/mesh/accessor.ts';
import { resampleToLinear } from '../../../media/mesh/animation/resample.ts';
import { durationOf, type Track, trackOf } from '../../../media/mesh/animation/track.ts';
import type { Animation, Skin } from '../../../media/mesh/gltf/schema.ts';
import { decompose, IDENTITY, invert, type Matrix, multiply, type Pose } from '../../../media/mesh/matrix.ts';
import type { Model } from '../../../media/mesh/model.ts';
import { descendantsOf, localTransform, parentsOf, rootsOf, worldTransforms } from '../../../media/mesh/transforms.ts';
import { type Bone, type Clip, type Keys, type Rig, TICKS_PER_SECOND } from '../oct/mesh.ts';

const MAX_BONES = 128;
/** In radians or model units, for cubic curves made linear. */
const MAX_ERROR = 0.001;
/** How much of the time between two stepped keys the jump takes, since the engine only blends. */
const STEP_SHARE = 0.001;
/** The editor's way to mark a node whose position keys are events. */
const EVENT_PREFIX = 'Event_';

export interface SkinRig extends Rig {
  /** The node behind each bone. */
  nodes: number[];
  boneOfJoint: number[];
  /** Puts the skin's vertices in the scene, which is where the engine shows them while no clip plays. */
  transform: Matrix;
}

const isClose = (a: Matrix, b: Matrix) => a.every((value, index) => Math.abs(value - b[index]) < 1e-4);

function keysOf(source: Track): Keys {
  const { times, values, width, interpolation } = resampleToLinear(source, MAX_ERROR);
  const keys: Keys = { times: [], values: [] };
  const add = (seconds: number, key: number) => {
    const time = Math.fround(seconds * TICKS_PER_SECOND);
    // The engine divides by the time between keys.
    if (time <= (keys.times.at(-1) ?? Number.NEGATIVE_INFINITY)) {
      keys.times.pop();
      keys.values.pop();
    }
    keys.times.push(time);
    keys.values.push([...values.subarray(key * width, (key + 1) * width)]);
  };
  for (const [key, time] of times.entries()) {
    if (interpolation === 'STEP' && key > 0) add(time - (time - times[key - 1]) * STEP_SHARE, key - 1);
    add(time, key);
  }
  return keys;
}

function clipOf(model: Model, animation: Animation, name: string, nodes: number[], unposed: boolean[]): Clip {
  const { nodes: all = [] } = model.json;
  const keysFor = (node: number, path: keyof Pose) => {
    const channel = animation.channels.find(({ target }) => target.node === node && target.path === path);
    return channel && keysOf(trackOf(model, animation, channel));
  };
  const channels = nodes.flatMap((node, bone) => {
    const [translation, rotation, scale] = [
      keysFor(node, 'translation'),
      keysFor(node, 'rotation'),
      keysFor(node, 'scale'),
    ];
    // A bone with no channel takes its bind pose, and is free for another clip that plays at the same time.
    if (!translation && !rotation && !scale && unposed[bone]) return [];
    const rest = decompose(localTransform(all[node]));
    const still = (path: keyof Pose): Keys => ({ times: [0], values: [all[node][path] ?? rest[path]] });
    return {
      bone,
      translation: translation ?? still('translation'),
      rotation: rotation ?? still('rotation'),
      scale: scale ?? still('scale'),
    };
  });
  const events = animation.channels.flatMap((channel) => {
    const nodeName = all[channel.target.node ?? -1]?.name ?? '';
    if (!nodeName.startsWith(EVENT_PREFIX) || channel.target.path !== 'translation') return [];
    const track = trackOf(model, animation, channel);
    const interpolation = track.interpolation === 'STEP' ? 'LINEAR' : track.interpolation;
    const keys = keysOf(resampleToLinear({ ...track, interpolation }, Number.POSITIVE_INFINITY));
    return { name: nodeName.slice(EVENT_PREFIX.length), keys };
  });
  // A looping clip's time is taken modulo its duration.
  return { name, duration: Math.max(1, durationOf(model, animation) * TICKS_PER_SECOND), channels, events };
}

/** A skin's joints, and each node above them that moves them, parents first. */
function boneNodes({ json }: Model, skin: Skin): number[] {
  const parents = parentsOf(json);
  const animated = new Set(json.animations?.flatMap(({ channels }) => channels.map(({ target }) => target.node)));
  const wanted = new Set(skin.joints);
  for (const joint of skin.joints) {
    for (let node = parents[joint]; node >= 0 && !wanted.has(node); node = parents[node]) {
      if (animated.has(node) || !isClose(localTransform(json.nodes?.[node] ?? {}), IDENTITY)) wanted.add(node);
    }
  }
  if (wanted.size > MAX_BONES) {
    throw new KilnError(`the skeleton needs ${wanted.size} bones, but Polyphase takes ${MAX_BONES}`);
  }
  return descendantsOf(json, rootsOf(json)).filter((node) => wanted.has(node));
}

export function rigOf(model: Model, skin: Skin): SkinRig {
  const { json } = model;
  const [parents, worlds, nodes] = [parentsOf(json), worldTransforms(json), boneNodes(model, skin)];
  const stored =
    skin.inverseBindMatrices === undefined ? undefined : floatsOf(model.accessors[skin.inverseBindMatrices]);
  const inverseBindOf = (joint: number) => (stored ? [...stored.subarray(joint * 16, joint * 16 + 16)] : IDENTITY);
  const top = nodes.find((node) => skin.joints.includes(node)) ?? 0;
  const transform = multiply(worlds[top], inverseBindOf(skin.joints.indexOf(top)));

  const bones = nodes.map((node): Bone => {
    const joint = skin.joints.indexOf(node);
    let above = parents[node];
    while (above >= 0 && !nodes.includes(above)) above = parents[above];
    const inverseBind = joint < 0 ? invert(worlds[node]) : multiply(inverseBindOf(joint), invert(transform));
    return { name: json.nodes?.[node].name ?? `Bone${node}`, parent: nodes.indexOf(above), inverseBind };
  });
  const unposed = bones.map(({ parent, inverseBind }, bone) => {
    const bindPose = multiply(bones[parent]?.inverseBind ?? IDENTITY, invert(inverseBind));
    return isClose(bindPose, localTransform(json.nodes?.[nodes[bone]] ?? {}));
  });

  const names = new Set<string>();
  const clips = (json.animations ?? []).map((animation, index) => {
    let name = animation.name || `Animation${index}`;
    while (names.has(name)) name += `_${index}`;
    names.add(name);
    return clipOf(model, animation, name, nodes, unposed);
  });
  return { bones, clips, nodes, transform, boneOfJoint: skin.joints.map((joint) => nodes.indexOf(joint)) };
}
