import { createHash, randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readFileSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './errors.ts';
import { once } from './once.ts';

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Runs `action`, which creates `path`, and makes the folder only if that turns out to be needed. */
export function inFolderOf<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    mkdirSync(dirname(path), { recursive: true });
    return action();
  }
}

/** Readers see the old file or the new one, never a part. */
export function writeAtomically(path: string, data: Uint8Array | string): void {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    inFolderOf(temporary, () => writeFileSync(temporary, data));
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

const CHUNK_BYTES = 1 << 20;
const chunk = once(() => Buffer.allocUnsafeSlow(CHUNK_BYTES));

/** The size and SHA-256 of a file of any size. `onChunk` sees its bytes in order, and must not keep them. */
export function hashFile(path: string, onChunk?: (bytes: Uint8Array) => void): { size: number; hash: string } {
  const file = openSync(path, 'r');
  try {
    const hash = createHash('sha256');
    let size = 0;
    for (let count = readSync(file, chunk()); count > 0; count = readSync(file, chunk())) {
      const bytes = chunk().subarray(0, count);
      hash.update(bytes);
      onChunk?.(bytes);
      size += count;
    }
    return { size, hash: hash.digest('hex') };
  } finally {
    closeSync(file);
  }
}
