import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { hashFile, isMissing, readIfPresent, writeAtomically } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { folderOf, isSafePath } from '../base/paths.ts';
import { MANIFEST_NAME, STAGING_NAME } from '../plugin/manifest.ts';
import { currentRow, type Row, writtenRow } from './file-index.ts';
import type { Staged } from './job.ts';
import { type Entries, filesOf, parseManifest } from './manifest-text.ts';
import type { FileFacts } from './result.ts';
import { stagedTree } from './stage.ts';

// Kiln owns a file in the output folder if the manifest lists it, or if it has the contents that the journal or the
// last build's state gives for its path. Publishing writes the journal first and the manifest last, so whenever it is
// killed, the next build knows every file that it left.

export interface Wanted extends FileFacts {
  path: string;
  /** A finished file to move into place, unless the same one is there already. */
  staged?: Staged;
}

type Arrival = Required<Wanted>;

function lstatIfPresent(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A folder that holds nothing counts as NaN, so that it is never published. */
function countFiles(folder: string): number {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return (
    entries.reduce((count, entry) => count + (entry.isDirectory() ? countFiles(`${folder}/${entry.name}`) : 1), 0) ||
    Number.NaN
  );
}

/** The only writer of the output folder. */
export class OutputFolder {
  /** Kiln's own files that are there now. */
  present = new Map<string, Row>();
  /** The manifest that is there now. Set by `claim`. */
  entries: Entries = { assets: new Map(), generated: new Map() };
  /** Whether `entries` are as this object published them, rather than read from the disk. */
  isOwnManifest = false;
  /** Where this build's outputs wait. Each build has its own, clear of what a killed one left. */
  staging: string;
  readonly #stagingRoot: string;
  readonly #folder: string;
  readonly #journal: string;
  #folders = new Map<string, 'folder' | 'absent' | 'blocked'>();

  constructor(folder: string) {
    this.#folder = folder;
    this.#stagingRoot = this.#at(STAGING_NAME);
    this.staging = this.#newStaging();
    this.#journal = `${this.#stagingRoot}${sep}journal`;
  }

  #newStaging(): string {
    return this.#stagingRoot + sep + Math.random().toString(36).slice(2);
  }

  #at(path: string): string {
    return this.#folder + sep + path;
  }

  #look(path: string, known?: Row): Row | undefined {
    const file = this.#at(path);
    const stats = lstatIfPresent(file);
    return stats?.isFile() ? currentRow(file, known, stats) : undefined;
  }

  /** Whether a build was stopped before it had cleaned up. */
  hasLeftovers(): boolean {
    return existsSync(this.#stagingRoot);
  }

  /** Looks at the files that the last build left. True if they are all as it left them. */
  survey(known: ReadonlyMap<string, Row>): boolean {
    let intact = !this.hasLeftovers();
    this.present = new Map();
    known.forEach((row, path) => {
      const current = this.#look(path, row);
      if (current?.[0] === row[0]) this.present.set(path, current);
      else intact = false;
    });
    return intact;
  }

  /** A quick sign, in place of a survey, that the folder has not been deleted or published to since the last build. */
  seemsIntact(): boolean {
    const known = this.present.get(MANIFEST_NAME);
    return !!known && this.#look(MANIFEST_NAME, known)?.[0] === known[0] && !this.hasLeftovers();
  }

  /** Adds the files that the manifest and the journal give to Kiln. */
  claim(known: ReadonlyMap<string, Row>): void {
    this.#folders = new Map();
    const manifest = readIfPresent(this.#at(MANIFEST_NAME));
    const entries = manifest && parseManifest(manifest.toString());
    this.isOwnManifest = false;
    this.entries = entries ?? { assets: new Map(), generated: new Map() };
    const own = (path: string, hash?: string) => {
      const row = this.present.has(path) ? undefined : this.#look(path);
      if (row && (hash === undefined || row[0] === hash)) this.present.set(path, row);
    };
    // With the manifest lost, the state stands in for it, unless the folder was emptied and is now the user's to fill.
    if (!entries && (manifest || this.present.size > 0)) for (const path of known.keys()) own(path);
    own(MANIFEST_NAME);
    for (const entries of Object.values(this.entries))
      for (const entry of entries.values()) for (const path of filesOf(entry)) own(path);
    for (const [path, hash] of this.#readJournal()) own(path, hash);
  }

  #readJournal(): [string, string][] {
    const lines = readIfPresent(this.#journal)?.toString().split('\0') ?? [];
    return lines
      .map((line): [string, string] => [line.slice(64), line.slice(0, 64)])
      .filter(([path]) => isSafePath(path));
  }

  /** A link in place of a folder is never followed: it could lead to the user's own files. */
  #folderState(path: string): 'folder' | 'absent' | 'blocked' {
    let state = this.#folders.get(path);
    if (!state) {
      state = path === '' ? 'folder' : this.#folderState(folderOf(path));
      if (state === 'folder' && path !== '') {
        const stats = lstatIfPresent(this.#at(path));
        state = stats?.isDirectory() ? 'folder' : !stats || this.present.has(path) ? 'absent' : 'blocked';
      }
      this.#folders.set(path, state);
    }
    return state;
  }

  #holdsOnlyOwnFiles(path: string): boolean {
    return readdirSync(this.#at(path), { withFileTypes: true }).every((entry) =>
      entry.isDirectory()
        ? this.#holdsOnlyOwnFiles(`${path}/${entry.name}`)
        : this.present.has(`${path}/${entry.name}`),
    );
  }

  /** Why an output cannot be put at its path, if something that is not Kiln's lies there. */
  obstacle(path: string, hash: string, adopt: boolean): string | undefined {
    const parent = this.#folderState(folderOf(path));
    if (parent === 'blocked') return `a file or link lies where the folder of "${path}" belongs; remove it`;
    if (this.present.has(path)) return undefined;
    const stats = parent === 'folder' ? lstatIfPresent(this.#at(path)) : undefined;
    if (!stats) return undefined;
    if (stats.isDirectory())
      return this.#holdsOnlyOwnFiles(path) ? undefined : `a folder lies where "${path}" belongs; remove it`;
    if (adopt || (stats.isFile() && hashFile(this.#at(path)).hash === hash)) return undefined;
    // Where letter case is ignored, this may be Kiln's own file under its last spelling.
    for (const [own, row] of this.present)
      if (row[4] === stats.ino && own.toLowerCase() === path.toLowerCase()) return undefined;
    return `"${path}" is in the output folder but was not written by Kiln; move it away, or let --adopt replace it`;
  }

  /** Makes Kiln's files in the folder exactly `wanted` and the manifest. */
  publish(wanted: Map<string, Wanted>, entries: Entries, manifest: string): void {
    const arriving: Arrival[] = [];
    const added: Arrival[] = [];
    wanted.forEach((file, path) => {
      const row = this.present.get(path);
      if (row?.[0] !== file.hash) arriving.push(file as Arrival);
      if (!row) added.push(file as Arrival);
    });
    const leaving = [...this.present.keys()].filter((path) => !wanted.has(path) && path !== MANIFEST_NAME);
    // A file that only a killed publish's journal gives to Kiln must stay Kiln's when its contents change.
    const unlisted = existsSync(this.#journal) ? arriving : added;
    if (unlisted.length > 0) {
      const earlier = this.#readJournal().map(([path, hash]) => hash + path);
      writeAtomically(this.#journal, earlier.concat(unlisted.map(({ path, hash }) => hash + path)).join('\0'));
    }

    for (const path of leaving) this.#remove(path);
    this.#moveNewFolders(added);
    const singles = arriving.filter(({ path, hash }) => this.present.get(path)?.[0] !== hash);
    for (const folder of new Set(singles.map(({ path }) => folderOf(path))))
      mkdirSync(this.#at(folder), { recursive: true });
    for (const file of singles)
      this.#moveIn(file.staged[0] || `${stagedTree(this.staging)}/${file.path}`, file.path, file);

    const hash = sha256(manifest);
    if (this.present.get(MANIFEST_NAME)?.[0] !== hash) {
      const staged = `${this.staging}${sep}manifest`;
      writeAtomically(staged, manifest);
      this.#moveIn(staged, MANIFEST_NAME, { hash, size: Buffer.byteLength(manifest) });
    }
    this.entries = entries;
    this.isOwnManifest = true;
    rmSync(this.#journal, { force: true });
    this.discard();
  }

  /** Drops what is left in staging. A journal stays until a publish has finished. */
  discard(): void {
    this.#folders = new Map();
    rmSync(existsSync(this.#journal) ? this.staging : this.#stagingRoot, { recursive: true, force: true });
    this.staging = this.#newStaging();
  }

  /** The outermost folder of this one that is not there yet, or nothing. */
  #newPartOf(folder: string): string {
    if (this.#folderState(folder) === 'folder') return '';
    return this.#newPartOf(folderOf(folder)) || folder;
  }

  /** Moves each folder that is not there yet as a whole, if it was staged with just the wanted files. */
  #moveNewFolders(added: Arrival[]): void {
    const tree = stagedTree(this.staging);
    const byFolder = new Map<string, Arrival[]>();
    // An asset's files come together, and mostly share a folder.
    let [lastFolder, files] = ['', [] as Arrival[]];
    for (const file of added) {
      const folder = folderOf(file.path);
      if (folder !== lastFolder) {
        const part = this.#newPartOf(folder);
        [lastFolder, files] = [folder, byFolder.get(part) ?? []];
        if (part) byFolder.set(part, files);
      }
      if (file.staged[0] === '') files.push(file);
    }
    for (const [folder, files] of byFolder) {
      if (countFiles(`${tree}/${folder}`) !== files.length) continue;
      mkdirSync(this.#at(folderOf(folder)), { recursive: true });
      const now = Date.now();
      renameSync(`${tree}/${folder}`, this.#at(folder));
      // A file that moves with its folder keeps its stat values.
      for (const file of files)
        this.present.set(file.path, writtenRow(file, file.staged[1], file.staged[2], file.staged[3], now));
    }
  }

  #moveIn(staged: string, path: string, facts: FileFacts): void {
    try {
      renameSync(staged, this.#at(path));
    } catch (error) {
      // `obstacle` has made sure that such a folder held only Kiln's files, and those have left.
      if (!lstatIfPresent(this.#at(path))?.isDirectory() || !this.#holdsOnlyOwnFiles(path)) throw error;
      rmSync(this.#at(path), { recursive: true });
      renameSync(staged, this.#at(path));
    }
    const { mtimeMs, ctimeMs, ino } = lstatSync(this.#at(path));
    this.present.set(path, writtenRow(facts, mtimeMs, ctimeMs, ino, Date.now()));
  }

  #remove(path: string): void {
    this.present.delete(path);
    if (this.#folderState(folderOf(path)) !== 'folder') return;
    rmSync(this.#at(path), { force: true });
    try {
      for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder)) rmdirSync(this.#at(folder));
    } catch {
      // The folder still holds something.
    }
  }
}
