import { closeSync, fstatSync, openSync } from 'node:fs';
import { basename } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { isMissing, readFully } from '../base/files.ts';
import { globMatcher } from '../base/glob.ts';
import { sha256 } from '../base/hash.ts';
import { once } from '../base/once.ts';
import type { Row } from './file-index.ts';
import { type Read, SOURCE_CHANGED, type Source } from './job.ts';
import type { Scan } from './scan.ts';

/** Below this, hashing costs less than a stat. */
const STAT_WORTHY_BYTES = 1 << 14;
const LARGEST_READ = 2 ** 31 - 1;

export const toSource = (file: string, row: Row): Source => ({ file, hash: row[0], size: row[1], ctime: row[3] });

export function sourceChanged(): KilnError {
  return Object.assign(new KilnError('a source kept changing during the build'), { code: SOURCE_CHANGED });
}

const LFS_POINTER = /^version https:\/\/git-lfs\S+\s+(ext-.*\s+)*oid sha256:/;
const LONGEST_LFS_POINTER = 1024;

/** A checkout without Git LFS has a few lines of text in place of each large file, of whatever kind. */
export function refuseLfsPointer(bytes: Uint8Array, file: string): void {
  if (bytes.length > LONGEST_LFS_POINTER || bytes[0] !== 0x76) return;
  if (!LFS_POINTER.test(Buffer.from(bytes).toString('latin1'))) return;
  throw new KilnError(`"${basename(file)}" is a Git LFS pointer, not the file itself; run "git lfs pull"`);
}

/** The bytes that were scanned, or an error: a result must never be filed under another version's hash. */
export function readSource({ file, hash, size, ctime }: Source): Uint8Array {
  if (size > LARGEST_READ)
    throw new KilnError(`"${basename(file)}" is 2 GiB or more, which can only be copied as it is`);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    // Were it longer by now, these would still be the bytes that were scanned, or fail the check.
    const bytes = readFully(descriptor, Buffer.allocUnsafe(size));
    refuseLfsPointer(bytes, file);
    const untouched =
      size >= STAT_WORTHY_BYTES && bytes.length === size && fstatSync(descriptor).ctimeMs === ctime && ctime > 0;
    if (untouched || sha256(bytes) === hash) return bytes;
  } catch (error) {
    if (!isMissing(error)) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  throw sourceChanged();
}

export const SIDECAR = /\.import\.toml$/i;

function textOf(sources: ReadonlyMap<string, Source>): string {
  let text = '';
  sources.forEach(({ file, hash, size, ctime }, path) => {
    text += `${path}\0${file}\0${hash}\0${size}\0${ctime}\0`;
  });
  return text;
}

/** The sources of one build, as jobs see them. The same code answers a job's read and checks it later. */
export class SourceTable {
  readonly sources: Map<string, Source>;
  /** `.import.toml` files, by the path they are for. */
  readonly sidecars: Map<string, Source & { path: string }>;
  #lists = new Map<string, string[]>();
  /** The text of an earlier table with the same paths, and the sources that differ from it. */
  #text = once(() => textOf(this.sources));
  #edits = new Map<string, Source>();

  constructor(sources = new Map<string, Source>(), sidecars: SourceTable['sidecars'] = new Map()) {
    this.sources = sources;
    this.sidecars = sidecars;
  }

  static fromScan({ rows, files }: Scan): SourceTable {
    const table = new SourceTable();
    rows.forEach((row, path) => {
      const source = toSource(files.get(path) as string, row);
      if (SIDECAR.test(path)) table.sidecars.set(path.replace(SIDECAR, ''), { ...source, path });
      else table.sources.set(path, source);
    });
    return table;
  }

  /** The table after edits to sources that it has. */
  withEdits(edited: ReadonlyMap<string, Source>): SourceTable {
    const table = new SourceTable(new Map(this.sources), this.sidecars);
    for (const [path, source] of edited) table.sources.set(path, source);
    [table.#lists, table.#text, table.#edits] = [this.#lists, this.#text, new Map([...this.#edits, ...edited])];
    return table;
  }

  /** Strings cross to a thread far faster than a map does, and are parsed only if a job there reads. */
  serialize(): string[] {
    return [this.#text(), textOf(this.#edits)];
  }

  static parse(texts: string[]): SourceTable {
    const table = new SourceTable();
    const fields = texts.join('').split('\0');
    for (let at = 0; at + 5 < fields.length; at += 5) {
      table.sources.set(fields[at], {
        file: fields[at + 1],
        hash: fields[at + 2],
        size: Number(fields[at + 3]),
        ctime: Number(fields[at + 4]),
      });
    }
    return table;
  }

  /** `globs` is a JSON list. */
  list(globs: string): string[] {
    let paths = this.#lists.get(globs);
    if (!paths) {
      paths = [...this.sources.keys()].filter(globMatcher(JSON.parse(globs))).sort();
      this.#lists.set(globs, paths);
    }
    return paths;
  }

  /** Undefined for the kinds of read that are not about sources. */
  answer(kind: Read[0], question: string): string | undefined {
    if (kind === 'file') return this.sources.get(question)?.hash ?? '';
    if (kind === 'exists') return this.sources.has(question) ? 'yes' : '';
    return kind === 'list' ? sha256(this.list(question).join('\0')) : undefined;
  }
}
