import { type Accessor, putValues, WIDTHS } from '../accessor.ts';
import type { Animation, Channel, ElementType } from '../gltf/schema.ts';
import { workspace } from '../kernel.ts';
import { REST_POSE } from '../matrix.ts';
import { addAccessor, type Model } from '../model.ts';
import { endOf } from './track.ts';

/** As in `assembly/mesh/tracks.ts`. */
const FLAG = { rotation: 1, step: 2, cubic: 4, moves: 8, alwaysKept: 16, skipped: 32 };
const TYPE_SHIFT = 8;
const INTERPOLATION_FLAGS: Record<string, number> = { STEP: FLAG.step, CUBICSPLINE: FLAG.cubic };
const FIELDS = 7;

type PosePath = keyof typeof REST_POSE;
const POSE_PATHS = Object.keys(REST_POSE);

export interface ReduceOptions {
  toleranceOf(channel: Channel): number;
  /** Such a clip still counts in finding out which properties move. */
  isLeftAlone(clip: Animation): boolean;
}

/** The first channel that lasts as long as its clip. It always stays, so that the clip keeps its length. */
function longestChannel(model: Model, { channels, samplers }: Animation): Channel {
  const ends = channels.map(({ sampler }) => endOf(model, samplers[sampler]));
  return channels[ends.indexOf(ends.reduce((a, b) => Math.max(a, b), 0))];
}

/** Puts every track's keys in the kernel's memory, and returns the table that describes them. */
function describeTracks(model: Model, { toleranceOf, isLeftAlone }: ReduceOptions) {
  const { accessors, json } = model;
  const space = workspace();
  const addresses = new Int32Array(accessors.length);
  const rests = new Int32Array((json.nodes?.length ?? 0) * 3);
  const table: number[] = [];
  for (const clip of json.animations ?? []) {
    const skipped = isLeftAlone(clip) ? FLAG.skipped : 0;
    const longest = longestChannel(model, clip);
    for (const channel of clip.channels) {
      const { input, output, interpolation = 'LINEAR' } = clip.samplers[channel.sampler];
      const { node = -1, path } = channel.target;
      const { array, type } = accessors[output];
      const keys = accessors[input].array.length;
      let flags = skipped | INTERPOLATION_FLAGS[interpolation] | (WIDTHS[type] << TYPE_SHIFT);
      if (path === 'rotation') flags |= FLAG.rotation;
      if (channel === longest) flags |= FLAG.alwaysKept;
      if (channel.extras || channel.extensions || array.length !== keys * WIDTHS[type]) flags |= FLAG.moves;
      const pose = node < 0 ? -1 : POSE_PATHS.indexOf(path);
      const property = node * 3 + pose;
      if (pose >= 0) {
        rests[property] ||= space.putFloats([
          0,
          ...(json.nodes?.[node][path as PosePath] ?? REST_POSE[path as PosePath]),
        ]);
      }
      addresses[input] ||= putValues(space, accessors[input]);
      addresses[output] ||= putValues(space, accessors[output]);
      const rest = pose < 0 ? 0 : rests[property];
      table.push(addresses[input], keys, addresses[output], array.length, rest, flags, toleranceOf(channel));
    }
  }
  return { space, tracks: space.put(new Uint8Array(new Float64Array(table).buffer)), count: table.length / FIELDS };
}

export interface ReducedTracks {
  /** For the nth channel of all the clips, where its times are at 2n and its values at 2n + 1. Zero if it is dropped. */
  places: Uint32Array;
  /** Adds the array at a place to the model, once, and returns its number. */
  accessorAt(place: number, type: ElementType): number;
}

/** Reduces the keys of every channel, and finds the arrays that come out equal. */
export function reduceTracks(model: Model, options: ReduceOptions): ReducedTracks {
  const { space, tracks, count } = describeTracks(model, options);
  const slots = 2 ** Math.ceil(Math.log2(count * 4 + 1));
  const [results, table, start] = [space.zeros(count * 8), space.zeros(slots * 4), space.reserve(0)];
  space.loops.findMoved(tracks, count);
  const size = space.loops.reduceTracks(tracks, count, results, table, slots - 1, start);
  const words = space.take(space.reserve(size), Uint32Array, size / 4);
  const { buffer, byteOffset } = words;
  const numbers = new Map<number, number>();
  return {
    places: space.take(results, Uint32Array, count * 2),
    accessorAt(place, type) {
      let number = numbers.get(place);
      if (number === undefined) {
        const accessor: Accessor = { array: new Float32Array(buffer, byteOffset + place * 4, words[place - 1]), type };
        number = addAccessor(model, accessor);
        numbers.set(place, number);
      }
      return number;
    },
  };
}
