import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { KilnError } from '../base/errors.ts';
import { inFolderOf, isMissing, readIfPresent, writeAtomically } from '../base/files.ts';
import { isSafePath } from '../base/paths.ts';
import { sortedJson } from '../base/text.ts';
import { hashContent, isOnDisk } from './files.ts';
import type { Content, Files } from './target.ts';

export const PACKAGE_RECORD = '.kiln-package.json';
const STAGING = '.kiln-staging';

/** By path, the hashes of what Kiln wrote there: one, or the old and the new while files are being moved. */
const recordSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(v.tuple([v.pipe(v.string(), v.check(isSafePath)), v.array(v.string())])),
);

export interface PlaceOptions {
  /** Replaces files that Kiln did not write. */
  adopt?: boolean;
  /** The file to move last: the one that refers to the others. */
  last?: string;
}

function readRecord(folder: string): Map<string, string[]> {
  const record = v.safeParse(recordSchema, readIfPresent(join(folder, PACKAGE_RECORD))?.toString());
  return new Map(record.success ? record.output : []);
}

function writeRecord(folder: string, record: Map<string, string[]>): void {
  const text = `${sortedJson([...record.keys()].sort().map((path) => [path, record.get(path)]))}\n`;
  if (readIfPresent(join(folder, PACKAGE_RECORD))?.toString() !== text)
    writeAtomically(join(folder, PACKAGE_RECORD), text);
}

/** The hash of the file at a path; a word for anything else that lies there. */
function inspect(file: string): string | undefined {
  try {
    const stats = lstatSync(file);
    return stats.isFile() ? hashContent({ file }) : stats.isDirectory() ? 'folder' : 'link';
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Where letter case does not count, a stale name can lead to a file that is still wanted. */
function identity(file: string): string {
  return realpathSync.native(file);
}

function checkNames(files: Files, folder: string): void {
  const seen = new Map<string, string>();
  for (const path of files.keys()) {
    if (!isSafePath(path)) throw new KilnError(`"${path}" is not a path inside the package`, { file: folder });
    const twin = seen.get(path.toLowerCase());
    if (twin) throw new KilnError(`"${twin}" and "${path}" differ only in letter case; rename one`, { file: folder });
    seen.set(path.toLowerCase(), path);
  }
}

/** Found now, since moving the files must not fail halfway. */
function checkFolders(files: Files, root: string): void {
  const folders = new Set([...files.keys()].map(dirname));
  for (const folder of folders) folders.add(dirname(folder));
  for (const file of [...folders].sort().map((folder) => join(root, folder))) {
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false) continue;
    throw new KilnError('a file lies where this folder goes; move it', { file });
  }
}

function write(file: string, content: Content): void {
  if (isOnDisk(content)) copyFileSync(content.file, file, constants.COPYFILE_FICLONE);
  else writeFileSync(file, content);
}

async function removeWithEmptyParents(folder: string, path: string): Promise<void> {
  rmSync(join(folder, path));
  for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) {
    // It fails, as it should, for a folder that still holds something.
    await rmdir(join(folder, parent)).catch(() => {});
  }
}

/**
 * Makes a folder hold `files` in place of those that the last call put there. Anything else in it is left alone, and
 * so is a file that is already right, so that make sees no change. Everything is written beside the old files before
 * the first is replaced, and the record names both sets until the last is, so the next call repairs a kill.
 */
export async function placeFiles(folder: string, files: Files, options: PlaceOptions = {}): Promise<void> {
  checkNames(files, folder);
  checkFolders(files, folder);
  const owned = readRecord(folder);
  const wanted = new Map<string, string[]>();
  const changed: [string, Content][] = [];
  for (const [path, content] of files) {
    const hash = hashContent(content);
    const file = join(folder, path);
    const present = inspect(file);
    // A file of the user's that happens to be right stays theirs.
    if (!present || owned.has(path) || options.adopt) wanted.set(path, [hash]);
    if (present === hash) continue;
    if (present === 'folder') throw new KilnError('a folder lies where this file goes; move it', { file });
    if (present && !owned.has(path) && !options.adopt) {
      throw new KilnError('Kiln did not write this file; move it, or pass --adopt to replace it', { file });
    }
    changed.push([path, content]);
  }
  changed.sort(([a], [b]) => Number(a === options.last) - Number(b === options.last));

  const staging = join(folder, STAGING);
  mkdirSync(staging, { recursive: true });
  try {
    for (const [index, [, content]] of changed.entries()) {
      const staged = join(staging, String(index));
      rmSync(staged, { force: true });
      write(staged, content);
      if (isOnDisk(content) && content.executable) chmodSync(staged, 0o755);
    }
    const both = new Map(owned);
    for (const [path, hashes] of wanted) both.set(path, [...new Set([...(owned.get(path) ?? []), ...hashes])]);
    writeRecord(folder, both);

    for (const [index, [path]] of changed.entries()) {
      inFolderOf(join(folder, path), () => renameSync(join(staging, String(index)), join(folder, path)));
    }
    const kept = new Set([...files.keys()].map((path) => identity(join(folder, path))));
    for (const [path, hashes] of owned) {
      if (wanted.has(path) || !hashes.includes(inspect(join(folder, path)) ?? '')) continue;
      if (!kept.has(identity(join(folder, path)))) await removeWithEmptyParents(folder, path);
    }
    writeRecord(folder, wanted);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
