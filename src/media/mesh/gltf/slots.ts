/** A table in which some numbers are reserved, and other entries take the first free ones. */
export interface Slots<T> {
  /** Stores an entry under `wanted`, if that is reserved and still empty. Returns the number it got. */
  add(entry: T, wanted?: number): number;
  /** The table, with `filler` in any gap. Nothing for an empty one, which glTF forbids. */
  finish(filler: T): T[] | undefined;
}

export function createSlots<T>(reservedNumbers: Iterable<number> = []): Slots<T> {
  const reserved = new Set(reservedNumbers);
  const entries: T[] = [];
  let next = 0;
  return {
    add(entry, wanted = -1) {
      while (reserved.has(next)) next++;
      const number = reserved.has(wanted) && !entries[wanted] ? wanted : next++;
      entries[number] = entry;
      return number;
    },
    finish: (filler) => (entries.length > 0 ? Array.from(entries, (entry) => entry ?? filler) : undefined),
  };
}
