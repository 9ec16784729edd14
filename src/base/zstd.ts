import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { constants, zstdDecompressSync } from 'node:zlib';
import { KilnError } from './errors.ts';
import { once } from './once.ts';

export interface Zstd {
  /** One frame that declares its content size. Levels run from 1 to 22. */
  compress(bytes: Uint8Array, level: number): Uint8Array;
}

interface Wasm {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  _ZSTD_isError(result: number): number;
  _ZSTD_compressBound(size: number): number;
  _ZSTD_compress(target: number, capacity: number, source: number, size: number, level: number): number;
}

const WASM_MEMORY = 2 ** 31;

const LARGEST_CHUNK = 2 ** 20;
const ANY_WINDOW = { [constants.ZSTD_d_windowLogMax]: 30 };

/** Decodes one or more frames. Damaged data, or content beyond `capacity` bytes, is a `KilnError`. */
export function decompressZstd(frames: Uint8Array, capacity: number): Uint8Array {
  const chunkSize = Math.min(capacity, LARGEST_CHUNK) + constants.Z_MIN_CHUNK;
  try {
    return zstdDecompressSync(frames, { maxOutputLength: capacity || 1, chunkSize, params: ANY_WINDOW });
  } catch (cause) {
    throw new KilnError('the zstd data is damaged', { cause });
  }
}

/** A pinned build of libzstd rather than Node's, since a patch must compress to the same bytes on every Node. */
export const loadZstd = once(async (): Promise<Zstd> => {
  const require = createRequire(import.meta.url);
  const entry = require.resolve('@bokuweb/zstd-wasm');
  await require(entry).init();
  const wasm: Wasm = require(join(dirname(entry), 'module.js')).Module;

  return {
    compress(bytes, level) {
      const capacity = wasm._ZSTD_compressBound(bytes.length) >>> 0;
      const total = bytes.length + capacity + 1;
      // The package's own wrapper does not check this allocation, so libzstd is called directly.
      const source = total < WASM_MEMORY ? wasm._malloc(total) : 0;
      if (source === 0) throw new KilnError(`${total} bytes are too many for zstd to hold at once`);
      try {
        const target = source + bytes.length;
        wasm.HEAPU8.set(bytes, source);
        const size = wasm._ZSTD_compress(target, capacity, source, bytes.length, level);
        if (wasm._ZSTD_isError(size)) throw new KilnError(`zstd ran out of memory at level ${level}`);
        return wasm.HEAPU8.slice(target, target + size);
      } finally {
        wasm._free(source);
      }
    },
  };
});
