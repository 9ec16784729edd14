import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, statSync, writeFileSync } from 'node:fs';
import { hashFile, inFolderOf, isMissing } from '../base/files.ts';
import type { Output, Source, Staged } from './job.ts';
import { writing } from './products.ts';
import { refuseLfsPointer, sourceChanged } from './source-table.ts';

/** Outputs are staged at their own paths below this folder, so that a new folder can be published in one move. */
export const stagedTree = (staging: string): string => `${staging}/tree`;

let lastFolder = '';

function openInTree(file: string): number | undefined {
  try {
    const folder = file.slice(0, file.lastIndexOf('/'));
    if (folder !== lastFolder) mkdirSync(folder, { recursive: true });
    lastFolder = folder;
    return openSync(file, 'wx');
  } catch {
    // Another job wants the same path. The clash is reported once all are done.
    return undefined;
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

function stageFile(staging: string, path: string, contents: Uint8Array | Source): Staged {
  const inTree = `${stagedTree(staging)}/${path}`;
  const opened = openInTree(inTree);
  const file = opened === undefined ? `${staging}/${randomUUID()}` : inTree;
  const descriptor = opened ?? inFolderOf(file, () => openSync(file, 'w'));
  try {
    if (ArrayBuffer.isView(contents)) writeFileSync(descriptor, contents);
    else copySource(contents, descriptor);
  } finally {
    closeSync(descriptor);
  }
  // Publishing needs these, and has only one thread to ask with.
  const { mtimeMs, ctimeMs, ino } = statSync(file);
  return [file === inTree ? '' : file, mtimeMs, ctimeMs, ino];
}

/** Writes a job's outputs where publishing can move them from. Null contents stand for the source's. */
export function stage(staging: string, outputs: Output[], contents: (Uint8Array | null)[], source?: Source): Staged[] {
  return writing(() =>
    contents.map((bytes, index) => stageFile(staging, outputs[index][0], bytes ?? (source as Source))),
  );
}
