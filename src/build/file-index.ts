import { lstatSync, type Stats, statSync } from 'node:fs';
import { hashFile } from '../base/files.ts';
import type { FileFacts } from './result.ts';

/** A file's hash, and the stat values under which it is known to hold. A `ctime` of zero never matches. */
export type Row = [hash: string, size: number, mtime: number, ctime: number, inode: number];

/** A file written within one tick of the file system's clock could be written again with the same times. */
function tooYoung(time: number, now: number): boolean {
  const tick = time % 10 === 0 ? 2500 : 25;
  return now - time < tick;
}

export function matches(row: Row | undefined, stats: Stats): row is Row {
  return row?.[1] === stats.size && row[2] === stats.mtimeMs && row[3] === stats.ctimeMs && row[4] === stats.ino;
}

/** Stat is only a shortcut to a known hash: `known` is returned if it still holds, or else the file is read. */
export function currentRow(file: string, known: Row | undefined, stats: Stats = statSync(file)): Row {
  if (matches(known, stats)) return known;
  const young = tooYoung(stats.ctimeMs, Date.now());
  const { hash, size } = hashFile(file, stats.size);
  return [hash, size, stats.mtimeMs, young ? 0 : stats.ctimeMs, stats.ino];
}

/** For a file that Kiln has just put in place. A move sets the ctime, so the mtime says when it was written. */
export function writtenRow({ hash, size }: FileFacts, mtime: number, ctime: number, inode: number, now: number): Row {
  return [hash, size, mtime, tooYoung(mtime, now) ? 0 : ctime, inode];
}

/** Rows as they are stored. They can be held against the disk without being unpacked. */
export interface Columns {
  paths: Uint8Array;
  hashes: Uint8Array;
  /** Four for each row. */
  numbers: Float64Array;
}

const HASH_LENGTH = 64;

const textOf = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();

export const joinPaths = (paths: Iterable<string>): Uint8Array => Buffer.from([...paths].join('\0'));
export const splitPaths = (joined: Uint8Array): string[] => (joined.length > 0 ? textOf(joined).split('\0') : []);

export function toColumns(rows: ReadonlyMap<string, Row>): Columns {
  const numbers = new Float64Array(rows.size * 4);
  let hashes = '';
  let at = 0;
  rows.forEach((row) => {
    hashes += row[0];
    for (let column = 1; column <= 4; column++) numbers[at++] = row[column] as number;
  });
  return { paths: joinPaths(rows.keys()), hashes: Buffer.from(hashes), numbers };
}

export function fromColumns({ paths, hashes, numbers }: Columns): Map<string, Row> {
  const rows = new Map<string, Row>();
  const [names, text] = [splitPaths(paths), textOf(hashes)];
  for (let index = 0, at = 0; at < numbers.length; index++, at += 4) {
    const hash = text.slice(index * HASH_LENGTH, (index + 1) * HASH_LENGTH);
    rows.set(names[index], [hash, numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]]);
  }
  return rows;
}

const QUIETLY = { throwIfNoEntry: false };

/** Whether every row still matches its file, which is `prefix` and the name in the same place. */
export function columnsMatch({ numbers }: Columns, prefix: string, names: string[]): boolean {
  for (let index = 0, at = 0; at < numbers.length; index++, at += 4) {
    const stats = lstatSync(prefix + names[index], QUIETLY);
    if (stats?.size !== numbers[at] || stats.mtimeMs !== numbers[at + 1]) return false;
    if (stats.ctimeMs !== numbers[at + 2] || stats.ino !== numbers[at + 3]) return false;
  }
  return true;
}
