import { bytesOf } from '../../base/bytes.ts';
import type { Accessor } from './accessor.ts';
import { workspace } from './kernel.ts';
import { addAccessor } from './model.ts';

function areEqual(a: Accessor, b: Accessor): boolean {
  const alike = a.type === b.type && a.normalized === b.normalized && a.filter?.name === b.filter?.name;
  if (!alike || a.array.constructor !== b.array.constructor) return false;
  return Buffer.compare(bytesOf(a.array), bytesOf(b.array)) === 0;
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
