import { type Accessor, rangeOf } from '../accessor.ts';
import { addAccessor, forkModel, type Model } from '../model.ts';
import { exponentFor, snapToGrid } from '../quantize.ts';

const BITS = 16;

/** Rounds keys to 16 bits. Times and `CUBICSPLINE` tracks stay exact. */
export function quantizeClips(source: Model): Model {
  const model = forkModel(source);
  const numbersByPath: Record<string, number[]> = { translation: [], rotation: [], scale: [], weights: [] };
  model.json.animations &&= model.json.animations.map((clip) => {
    const samplers = clip.samplers.slice();
    for (const { sampler, target } of clip.channels) {
      const { output, interpolation } = clip.samplers[sampler];
      const numbers = numbersByPath[target.path];
      if (!Array.isArray(numbers) || interpolation === 'CUBICSPLINE') continue;
      numbers[output] ??= addAccessor(model, quantizeKeys(source.accessors[output], target.path));
      samplers[sampler] = { ...clip.samplers[sampler], output: numbers[output] };
    }
    return { ...clip, samplers };
  });
  return model;
}

function quantizeKeys(keys: Accessor, path: string): Accessor {
  if (path === 'rotation') return { ...keys, filter: { name: 'QUATERNION', bits: BITS } };
  const { min, max } = rangeOf(keys.array, 1);
  // A long walk must not make each step coarser.
  return snapToGrid(keys, exponentFor(Math.min(1, Math.max(max[0], -min[0]) || 1), BITS));
}
