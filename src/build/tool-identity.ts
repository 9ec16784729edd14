import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { isWithin, relativePath } from '../base/paths.ts';
import { findProgram } from '../base/programs.ts';
import { currentRow, type Row } from './file-index.ts';
import type { Source } from './job.ts';
import { toSource } from './source-table.ts';

export interface LocatedTool {
  program: string;
  args: string[];
  /** Project files to copy into the program's folder, at their paths from the project's root. */
  copies: [path: string, source: Source][];
  /** Of the program and of every file that it was given. */
  hash: string;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // Most arguments are not paths at all.
    return false;
  }
}

function filesOf(path: string, name: string): string[] {
  if (isFile(path)) return [path];
  if (!statSync(path, { throwIfNoEntry: false })) throw new KilnError(`"${name}" in "uses" not found`);
  const entries = readdirSync(path, { recursive: true, withFileTypes: true });
  return entries
    .map((entry) => join(entry.parentPath, entry.name))
    .filter(isFile)
    .sort();
}

/** `question` is the JSON of `[command, uses]`. `rows` remembers hashes, since programs can be large. */
export function locateTool(question: string, root: string, rows: Map<string, Row>): LocatedTool {
  const [[name, ...given], uses] = JSON.parse(question) as [string[], string[]];
  const program = findProgram(name, root);
  if (!program)
    throw new KilnError(`the program "${name}" was not found; install it and put it on PATH, or give its path`);

  const hashes: string[][] = [];
  const copies: LocatedTool['copies'] = [];
  const track = (file: string, label: string) => {
    const row = currentRow(file, rows.get(file));
    rows.set(file, row);
    hashes.push([label, row[0]]);
    if (file !== program && isWithin(root, file)) copies.push([relativePath(root, file), toSource(file, row)]);
  };
  track(program, name);
  const args = given.map((argument) => {
    const file = resolve(root, argument);
    if (!isFile(file)) return argument;
    track(file, argument);
    return isWithin(root, file) ? argument : file;
  });
  for (const used of uses) for (const file of filesOf(resolve(root, used), used)) track(file, relativePath(root, file));
  return { program, args, copies, hash: sha256(JSON.stringify(hashes)) };
}

/** For checking a recorded read. A tool that cannot be found matches no record. */
export function toolAnswer(question: string, root: string, rows: Map<string, Row>): string {
  try {
    return locateTool(question, root, rows).hash;
  } catch {
    return '';
  }
}
