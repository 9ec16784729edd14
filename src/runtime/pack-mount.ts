import { ASSETS, ENTRIES, type PackGroup } from '../pack/kpak-layout.ts';
import { decodeEntry } from './decode.ts';
import type { OnBytes } from './http.ts';
import { MANIFEST, type Mount, parseManifest } from './mount.ts';
import { type Bytes, beside, failure, type Place } from './platform.ts';
import { openStorage, type Storage } from './storage.ts';

/** One `.kpak` file. */
export interface PackFile extends Storage {
  place?: Place;
  /** Stored bytes that a group has fetched ahead, by offset. */
  fetched: Map<number, Bytes>;
  manifest?: ReturnType<typeof parseManifest>;
}

export async function openPackFile(source: Place | Uint8Array, onBytes?: OnBytes): Promise<PackFile> {
  const place = source instanceof Uint8Array ? undefined : source;
  try {
    return { ...(await openStorage(source, onBytes)), place, fetched: new Map() };
  } catch (error) {
    throw failure(place, error);
  }
}

function filesOf({ index }: PackFile, key: string): string[] | undefined {
  const position = index.find(ASSETS, key);
  return position < 0 ? undefined : index.strings(ASSETS, position).slice(1);
}

async function readFile(pack: PackFile, path: string): Promise<Bytes | undefined> {
  const entry = pack.index.findEntry(path);
  if (!entry) return undefined;
  const fetched = entry.storedSize > 0 ? pack.fetched.get(entry.offset) : undefined;
  return decodeEntry(entry, fetched?.slice() ?? (await pack.read(entry.offset, entry.storedSize)));
}

/** `known` has every pack opened so far by its id, so a group's pack that the game mounted itself is not looked for. */
export function mountPack(main: PackFile, known: Map<string, PackFile>): Mount {
  const groups = main.index.groups();
  const opening = new Map<PackGroup, Promise<PackFile>>();
  const isAtHand = ({ id }: PackGroup) => known.has(id) && !known.get(id)?.remote;
  known.set(main.index.header.id, main);

  async function fetchGroup(group: PackGroup, onBytes?: OnBytes): Promise<PackFile> {
    if (!main.place) throw new Error(`the group "${group.name}" is in ${group.file}; mount that pack too`);
    const pack = await openPackFile(beside(main.place, group.file), onBytes);
    if (pack.index.header.id !== group.id) {
      pack.close?.();
      throw failure(pack.place, 'this pack is from another build than the main one');
    }
    // A download replaces a pack that is read by range, and never the other way.
    if (isAtHand(group)) pack.close?.();
    else known.set(group.id, pack);
    return known.get(group.id) ?? pack;
  }

  function openGroup(group: PackGroup): PackFile | Promise<PackFile> {
    const open = known.get(group.id) ?? opening.get(group);
    if (open) return open;
    const promise = fetchGroup(group).finally(() => opening.delete(group));
    opening.set(group, promise);
    return promise;
  }

  /** Asks the main pack, then the groups that are open, and only then opens others. */
  async function search<T>(ask: (pack: PackFile) => T | undefined | Promise<T | undefined>): Promise<T | undefined> {
    const isOpen = (group: PackGroup) => Number(known.has(group.id));
    const order = groups.filter(({ file }) => file).sort((a, b) => isOpen(b) - isOpen(a));
    let unreachable: unknown;
    for (const group of [undefined, ...order]) {
      let pack: PackFile | undefined;
      try {
        pack = group ? await openGroup(group) : main;
        const answer = await ask(pack);
        if (answer !== undefined) return answer;
      } catch (error) {
        if (pack) throw failure(pack.place, error);
        unreachable ??= error;
      }
    }
    if (unreachable) throw unreachable;
    return undefined;
  }

  return {
    async files(key) {
      // A group that cannot be reached does not hide the main pack's own files.
      const files = await search((pack) => filesOf(pack, key)).catch((error) => {
        if (!main.index.findEntry(key)) throw error;
      });
      return files ?? search((pack) => pack.index.findEntry(key) && [key]);
    },
    read: (path) => search((pack) => readFile(pack, path)),
    describe: (key) =>
      search(async (pack) => {
        const bytes = filesOf(pack, key) && !pack.manifest && (await readFile(pack, MANIFEST));
        if (bytes) pack.manifest = parseManifest(bytes);
        return pack.manifest?.assets.get(key);
      }),
    async keys() {
      const names: string[][] = [];
      await search(({ index }) => {
        names.push(index.rows(index.header.counts[ASSETS] > 0 ? ASSETS : ENTRIES).map(([name]) => name));
        return undefined;
      });
      return names.flat().filter((name) => name !== MANIFEST);
    },
    group(name) {
      const group = groups.find((candidate) => candidate.name === name);
      if (!group) return undefined;
      const entries = group.shared.flatMap((path) => main.index.findEntry(path) ?? []);
      const sizes = new Map(entries.filter(({ size }) => size > 0).map((entry) => [entry.offset, entry.storedSize]));
      const loadShared = async (offset: number, size: number, onBytes: OnBytes) => {
        if (main.remote && !main.fetched.has(offset)) main.fetched.set(offset, await main.read(offset, size));
        onBytes(size);
      };
      return {
        total: [...sizes.values()].reduce((sum, size) => sum + size, group.size),
        load: (onBytes) =>
          Promise.all([
            !group.file || isAtHand(group) || fetchGroup(group, onBytes),
            ...[...sizes].map(([offset, size]) => loadShared(offset, size, onBytes)),
          ]),
      };
    },
    close() {
      for (const pack of [main, ...groups.map(({ id }) => known.get(id))]) pack?.close?.();
    },
  };
}
