import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, mkdirSync, openSync } from 'node:fs';
import { hashFile, inFolderOf, isMissing, writeFully } from '../base/files.ts';
import type { Output, Source, Staged } from './job.ts';
import { writing } from './products.ts';
import { refuseLfsPointer, sourceChanged } from './source-table.ts';

/** Outputs are staged at their own paths below this folder, so that a new folder can be published in one move. */
export const stagedTree = (staging: string): string => `${staging}/tree`;

/** The folders that this thread has made in one build's staged tree. */
let made = { staging: '', folders: new Set<string>() };

function openInTree(staging: string, path: string): number | undefined {
  if (made.staging !== staging) made = { staging, folders: new Set() };
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  try {
    if (!made.folders.has(folder)) mkdirSync(`${stagedTree(staging)}/${folder}`, { recursive: true });
    made.folders.add(folder);
    return openSync(`${stagedTree(staging)}/${path}`, 'wx');
  } catch {
    // Another job wants the same path. The clash is reported once all are done.
    return undefined;
  }
}

function copySource(source: Source, descriptor: number): void {
  const write = (bytes: Uint8Array) => {
    if (bytes.length === source.size) refuseLfsPointer(bytes, source.file);
    writeFully(descriptor, bytes);
  };
  try {
    if (hashFile(source.file, source.size, write).hash !== source.hash) throw sourceChanged();
  } catch (error) {
    throw isMissing(error) ? sourceChanged() : error;
  }
}

function stageFile(staging: string, path: string, contents: Uint8Array | Source): Staged {
  const opened = openInTree(staging, path);
  const elsewhere = opened === undefined ? `${staging}/${randomUUID()}` : '';
  const descriptor = opened ?? inFolderOf(elsewhere, () => openSync(elsewhere, 'w'));
  try {
    if (ArrayBuffer.isView(contents)) writeFully(descriptor, contents);
    else copySource(contents, descriptor);
    // Publishing needs these, and has only one thread to ask with. Should closing change them, the file is hashed again.
    const { mtimeMs, ctimeMs, ino } = fstatSync(descriptor);
    return [elsewhere, mtimeMs, ctimeMs, ino];
  } finally {
    closeSync(descriptor);
  }
}

/** Writes a job's outputs where publishing can move them from. Null contents stand for the source's. */
export function stage(staging: string, outputs: Output[], contents: (Uint8Array | null)[], source?: Source): Staged[] {
  return writing(() =>
    contents.map((bytes, index) => stageFile(staging, outputs[index][0], bytes ?? (source as Source))),
  );
}
