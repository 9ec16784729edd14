import {
  closeSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { blame } from '../base/blame.ts';
import { codeOf, KilnError } from '../base/errors.ts';
import { hashFile, inFolderOf } from '../base/files.ts';
import type { PackEntry } from './format.ts';
import { type Pack, withPack } from './read.ts';

const look = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** A link in the target folder would carry entries out of it. */
function checkFolders(entries: PackEntry[], folder: string): void {
  const checked = new Set<string>();
  for (const { path } of entries) {
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
      const parent = path.slice(0, end);
      if (!checked.has(parent) && look(join(folder, parent))?.isDirectory() === false) {
        throw new KilnError(`"${path}" needs a folder here, not a file or a link`, { file: join(folder, parent) });
      }
      checked.add(parent);
    }
  }
}

async function unpack(pack: Pack, entry: PackEntry, file: string): Promise<void> {
  let descriptor = -1;
  try {
    inFolderOf(file, () => {
      descriptor = openSync(file, 'wx', entry.executable ? 0o777 : 0o666);
    });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    throw new KilnError(`this file system cannot tell "${entry.path}" from another entry's name`);
  }
  try {
    for await (const piece of pack.stream(entry)) writeFileSync(descriptor, piece);
  } finally {
    closeSync(descriptor);
  }
}

/** `force` replaces files that are in the folder already and differ. */
export function extractPack(file: string, folder: string, { force = false } = {}): Promise<number> {
  return withPack(file, async (pack) => {
    if (statSync(folder, { throwIfNoEntry: false })?.isFile())
      throw new KilnError('this is a file, not a folder', { file: folder });
    checkFolders(pack.entries, folder);
    mkdirSync(folder, { recursive: true });
    // Entries are known to be sound only once they have been read, so all are unpacked before any takes its place.
    const staging = mkdtempSync(join(folder, '.kiln-extract-'));
    try {
      for (const entry of pack.entries) {
        const [staged, target] = [join(staging, entry.path), join(folder, entry.path)];
        await unpack(pack, entry, staged);
        const existing = look(target);
        if (existing?.isDirectory()) throw new KilnError('a folder is in the way of this entry', { file: target });
        if (existing && !force && !(existing.isFile() && hashFile(target).hash === hashFile(staged).hash)) {
          throw new KilnError('a different file is here already; use --force to replace it', { file: target });
        }
      }
      for (const { path } of pack.entries) {
        inFolderOf(join(folder, path), () => renameSync(join(staging, path), join(folder, path)));
      }
      return pack.entries.length;
    } catch (error) {
      throw blame(file, error);
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  });
}
