import { bytesOf } from '../../base/bytes.ts';
import type { Accessor, Components } from './accessor.ts';
import { workspace } from './kernel.ts';
import { addAccessor } from './model.ts';

/** A character has thousands of tracks this short. Looking at their numbers costs less than a view of their bytes. */
const FEW_NUMBERS = 16;

function haveEqualBits(a: Components, b: Components): boolean {
  if (a === b) return true;
  if (a.constructor !== b.constructor || a.length !== b.length) return false;
  if (a.length > FEW_NUMBERS) return Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

function areEqual(a: Accessor, b: Accessor): boolean {
  const alike = a.type === b.type && a.normalized === b.normalized && a.filter?.name === b.filter?.name;
  return alike && haveEqualBits(a.array, b.array);
}

/** An `addAccessor` for one model that gives equal accessors the same number. */
export function sharingAccessors(): typeof addAccessor {
  const byName = new Map<string | undefined, Map<number, number[]>>();
  return (model, accessor) => {
    if (accessor.extras !== undefined || accessor.extensions) return addAccessor(model, accessor);
    const { array, name } = accessor;
    const space = workspace();
    const hash = space.loops.hashBytes(space.put(array), array.byteLength);
    const numbers = byName.getOrInsertComputed(name, () => new Map()).getOrInsert(hash, []);
    for (const number of numbers) if (areEqual(model.accessors[number], accessor)) return number;
    numbers.push(model.accessors.length);
    return addAccessor(model, accessor);
  };
}
