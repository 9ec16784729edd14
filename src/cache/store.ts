import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { inFolderOf, writeFully } from '../base/files.ts';
import { decodePlainData, encodePlainData } from './plain-data.ts';

// Caching is sound because a key is a hash of everything that decides its value, and because an entry starts with a
// hash of its key and contents (its seal). A torn, damaged or misplaced entry is therefore a miss, never a wrong
// value, and entries need no lock or rename.

const SEAL_BYTES = 32;
/** Below this, joining the parts costs less than hashing and writing each. */
const JOIN_BYTES = 1 << 18;

function sealOf(key: string, parts: Uint8Array[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256').update(key)).digest();
}

const lengthOf = (parts: Uint8Array[]) => parts.reduce((sum, part) => sum + part.length, 0);

export function seal(key: string, value: unknown): Uint8Array[] {
  const parts = encodePlainData(value);
  const length = lengthOf(parts);
  if (length >= JOIN_BYTES) return [sealOf(key, parts), ...parts];
  const entry = Buffer.allocUnsafe(SEAL_BYTES + length);
  let at = SEAL_BYTES;
  for (const part of parts) {
    entry.set(part, at);
    at += part.length;
  }
  entry.set(sealOf(key, [entry.subarray(SEAL_BYTES)]));
  return [entry];
}

/** Undefined unless `entry` is whole and was made for this key. */
export function unseal(key: string, entry: Uint8Array): { value: unknown } | undefined {
  const body = entry.subarray(SEAL_BYTES);
  return sealOf(key, [body]).equals(entry.subarray(0, SEAL_BYTES)) ? { value: decodePlainData(body) } : undefined;
}

export interface StoreOptions {
  folder: string;
  /** Entries written before this time are ignored. */
  notBefore?: number;
}

/** Results by key, one file each. Every thread opens its own. */
export class Store {
  #written = 0;
  readonly #options: StoreOptions;

  constructor(options: StoreOptions) {
    this.#options = options;
  }

  /** Bytes written since the last call, for the size limit. */
  takeWritten(): number {
    const written = this.#written;
    this.#written = 0;
    return written;
  }

  #pathOf(key: string): string {
    return `${this.#options.folder}/${key.slice(0, 1)}/${key}`;
  }

  readEntry(key: string): Uint8Array | undefined {
    const path = this.#pathOf(key);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.mtimeMs < (this.#options.notBefore ?? 0)) return undefined;
    try {
      const entry = readFileSync(path);
      // The time of last use decides what the size limit removes.
      const now = new Date();
      utimesSync(path, now, now);
      return entry;
    } catch {
      return undefined;
    }
  }

  writeEntry(key: string, parts: Uint8Array[]): void {
    const path = this.#pathOf(key);
    inFolderOf(path, () => {
      const file = openSync(path, 'w');
      try {
        for (const part of parts) writeFully(file, part);
      } finally {
        closeSync(file);
      }
    });
    this.#written += lengthOf(parts);
  }

  get<T>(key: string): { value: T } | undefined {
    const entry = this.readEntry(key);
    return entry && (unseal(key, entry) as { value: T } | undefined);
  }

  put(key: string, value: unknown): void {
    this.writeEntry(key, seal(key, value));
  }
}
