import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './errors.ts';
import { sha256 } from './hash.ts';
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

/** Fills the buffer, unless the file ends first. `expected` bytes are taken to be all of it, which spares a read. */
export function readFully(file: number, buffer: Uint8Array, expected = -1): Uint8Array {
  let filled = 0;
  for (
    let count = -1;
    count !== 0 && filled < buffer.length && (filled === 0 || filled !== expected);
    filled += count
  ) {
    count = readSync(file, buffer, filled, buffer.length - filled, null);
  }
  return buffer.subarray(0, filled);
}

export function writeFully(file: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length;) at += writeSync(file, bytes, at, bytes.length - at);
}

/**
 * The size and SHA-256 of a file of any size. `expected` is its size a moment ago, if that is known.
 * `onChunk` sees its bytes in order, and must not keep them.
 */
export function hashFile(
  path: string,
  expected?: number,
  onChunk?: (bytes: Uint8Array) => void,
): { size: number; hash: string } {
  const file = openSync(path, 'r');
  try {
    let bytes = readFully(file, chunk(), expected);
    if (bytes.length < CHUNK_BYTES) {
      onChunk?.(bytes);
      return { size: bytes.length, hash: sha256(bytes) };
    }
    const hash = createHash('sha256');
    let size = 0;
    for (; bytes.length > 0; bytes = readFully(file, chunk())) {
      hash.update(bytes);
      onChunk?.(bytes);
      size += bytes.length;
    }
    return { size, hash: hash.digest('hex') };
  } finally {
    closeSync(file);
  }
}
