import { HEADER, type KpakEntry } from '../pack/kpak-layout.ts';
import { decodeEntry } from './decode.ts';
import type { OnProgress } from './mount.ts';
import { openPackFile, type PackFile } from './pack-mount.ts';
import { type Bytes, beside, failure, fs, hasHash, type Place, placeOf } from './platform.ts';

/** How much is fetched at once. */
const WINDOW = 2 ** 24;

type Write = (bytes: Bytes, offset: number) => void;

/** Entries whose stored bytes can stand in for each other. */
const identity = ({ hash, compression, storedSize }: KpakEntry) => `${hash} ${compression} ${storedSize}`;

/** An old pack only saves downloads, so one that is missing or damaged is no error. */
const openOld = (source: Place | Uint8Array) => openPackFile(source).catch(() => undefined);
function orNone<T>(list: () => T[]): T[] {
  try {
    return list();
  } catch {
    return [];
  }
}

async function checkedBytes(pack: PackFile, entry: KpakEntry): Promise<Bytes> {
  const stored = await pack.read(entry.offset, entry.storedSize);
  await decodeEntry(entry, stored);
  return stored;
}

/** Copies `latest` through `write`, all but its padding, taking from the old packs whatever they have intact. */
async function copyPack(latest: PackFile, old: PackFile[], write: Write, onProgress?: OnProgress): Promise<void> {
  const held = new Map<string, [PackFile, KpakEntry]>();
  for (const pack of old)
    for (const entry of orNone(() => pack.index.entries())) held.set(identity(entry), [pack, entry]);
  try {
    const { indexSize, id } = latest.index.header;
    const index = await latest.read(0, indexSize);
    if (!(await hasHash(index.subarray(HEADER.counts), id))) throw new Error("the pack's index is damaged");
    write(index, 0);

    const lacking: KpakEntry[] = [];
    const distinct = new Map(latest.index.entries().map((entry) => [`${entry.offset} ${entry.hash}`, entry]));
    for (const entry of distinct.values()) {
      const copy = held.get(identity(entry));
      const stored = copy && (await checkedBytes(...copy).catch(() => undefined));
      if (stored) write(stored, entry.offset);
      else lacking.push(entry);
    }

    lacking.sort((a, b) => a.offset - b.offset);
    const total = lacking.reduce((sum, entry) => sum + entry.storedSize, indexSize);
    let loaded = indexSize;
    onProgress?.({ loaded, total });
    const download = async (entry: KpakEntry) => {
      write(await checkedBytes(latest, entry), entry.offset);
      loaded += entry.storedSize;
      onProgress?.({ loaded, total });
    };
    for (let next = 0; next < lacking.length;) {
      const downloads = [];
      for (let size = 0; next < lacking.length && size < WINDOW; size += lacking[next++].storedSize) {
        downloads.push(download(lacking[next]));
      }
      // All must end before a failure is reported, or some would write to a file that has been closed.
      await Promise.allSettled(downloads);
      await Promise.all(downloads);
    }
  } catch (error) {
    throw failure(latest.place, error);
  }
}

/**
 * Returns the pack at `url`, fetching only the entries that `old` lacks.
 *
 *     const latest = await update(saved, 'https://example.com/game/assets.kpak');
 */
export async function update(
  old: Uint8Array | ArrayBuffer | undefined,
  url: string | URL,
  onProgress?: OnProgress,
): Promise<Bytes> {
  const latest = await openPackFile(placeOf(url));
  try {
    const previous = old && (await openOld(old instanceof Uint8Array ? old : new Uint8Array(old)));
    const bytes = new Uint8Array(latest.index.header.packSize);
    await copyPack(latest, previous ? [previous] : [], (part, offset) => bytes.set(part, offset), onProgress);
    return bytes;
  } finally {
    latest.close?.();
  }
}

/** Brings the pack at `path` and its groups' packs up to date with `url`. Returns whether anything changed. */
export async function updateFile(path: string, url: string | URL, onProgress?: OnProgress): Promise<boolean> {
  const files = fs;
  if (!files) throw new Error('updateFile needs a file system; in a browser, use update');
  const remote = placeOf(url);
  const opened: (PackFile | undefined)[] = [];
  const track = <T extends PackFile | undefined>(pack: T) => {
    opened.push(pack);
    return pack;
  };
  const closeAll = () => {
    for (const pack of opened) pack?.close?.();
  };
  const staged = new Map<string, string>();
  try {
    const main = track(await openOld(path));
    const old = main ? [main] : [];
    for (const { file } of orNone(() => main?.index.groups() ?? []).filter((group) => group.file)) {
      const pack = track(await openOld(beside(path, file)));
      if (pack) old.push(pack);
    }

    const latest = track(await openPackFile(remote));
    const wanted: [string, PackFile][] = [];
    for (const { file, id } of latest.index.groups().filter((group) => group.file)) {
      // The server names these files, so it must not be able to choose just any neighbour of the pack.
      if (!/^[^/]+\.kpak$/i.test(file)) throw failure(remote, `"${file}" is not the name of a pack`);
      const pack = track(await openPackFile(beside(remote, file)));
      if (pack.index.header.id !== id) throw failure(pack.place, 'this pack is from another build than the main one');
      wanted.push([beside(path, file) as string, pack]);
    }
    wanted.push([path, latest]);

    for (const [target, pack] of wanted) {
      const { id, packSize } = pack.index.header;
      if (old.some(({ place, index }) => place === target && index.header.id === id)) continue;
      const temporary = `${target}.${process.pid}.tmp`;
      const descriptor = files.openSync(temporary, 'w');
      staged.set(target, temporary);
      try {
        files.ftruncateSync(descriptor, packSize);
        const write: Write = (bytes, offset) => {
          for (let done = 0; done < bytes.length;) {
            done += files.writeSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), offset + done);
          }
        };
        await copyPack(pack, old, write, onProgress);
      } finally {
        files.closeSync(descriptor);
      }
    }
    closeAll();
    for (const [target, temporary] of staged) files.renameSync(temporary, target);
    return staged.size > 0;
  } finally {
    closeAll();
    for (const temporary of staged.values()) files.rmSync(temporary, { force: true });
  }
}
