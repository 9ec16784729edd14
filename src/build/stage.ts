import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hashFile, inFolderOf, isMissing } from '../base/files.ts';
import type { Output, Source } from './job.ts';
import { writing } from './products.ts';
import { refuseLfsPointer, sourceChanged } from './source-table.ts';

/** Outputs are staged at their own paths below this folder, so that a new folder can be published in one move. */
export const stagedTree = (staging: string): string => `${staging}/tree`;

let lastFolder = '';

function create(staging: string, path: string): [file: string, descriptor: number] {
  try {
    const file = `${stagedTree(staging)}/${path}`;
    if (dirname(file) !== lastFolder) mkdirSync(dirname(file), { recursive: true });
    lastFolder = dirname(file);
    return [file, openSync(file, 'wx')];
  } catch {
    // Another job wants the same path. The clash is reported once all are done.
    const file = `${staging}/${randomUUID()}`;
    return [file, inFolderOf(file, () => openSync(file, 'w'))];
  }
}

function copySource(source: Source, descriptor: number): void {
  const write = (bytes: Uint8Array) => {
    if (bytes.length === source.size) refuseLfsPointer(bytes, source.file);
    writeFileSync(descriptor, bytes);
  };
  try {
    if (hashFile(source.file, write).hash !== source.hash) throw sourceChanged();
  } catch (error) {
    throw isMissing(error) ? sourceChanged() : error;
  }
}

/** Writes a job's outputs where publishing can move them from. Null contents stand for the source's. */
export function stage(staging: string, outputs: Output[], contents: (Uint8Array | null)[], source?: Source): string[] {
  return writing(() =>
    contents.map((bytes, index) => {
      const [file, descriptor] = create(staging, outputs[index][0]);
      try {
        if (bytes) writeFileSync(descriptor, bytes);
        else copySource(source as Source, descriptor);
      } finally {
        closeSync(descriptor);
      }
      return file;
    }),
  );
}
