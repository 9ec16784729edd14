import { ByteWriter } from '../../../base/bytes.ts';
import type { Track } from '../../../media/mesh/animation/track.ts';
import { writeName } from './fields.ts';

const VERSION = 1;

/** In the order of their numbers. */
export const PATHS = ['translation', 'rotation', 'scale', 'weights'];

export interface Clip {
  name: string;
  duration: number;
  /** None is cubic. */
  samplers: Track[];
  channels: { node: number; path: string; sampler: number }[];
}

export function writeFanim(clips: Clip[]): Uint8Array {
  const out = new ByteWriter().text('FANM').u32(VERSION).u32(clips.length);
  for (const { name, duration, samplers, channels } of clips) {
    writeName(out, name).f32(duration).u32(samplers.length).u32(channels.length);
    for (const { times, values, width, interpolation } of samplers) {
      const stepped = interpolation === 'STEP' ? 1 : 0;
      out.u32(times.length).u32(width).u32(stepped).bytes(times).bytes(values);
    }
    for (const { node, path, sampler } of channels) out.u32(node).u32(PATHS.indexOf(path)).u32(sampler);
  }
  return out.finish();
}
