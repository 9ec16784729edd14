import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { KilnError } from './errors.ts';
import { once } from './once.ts';

export interface Zstd {
  /** One frame that declares its content size. Levels run from 1 to 22. */
  compress(bytes: Uint8Array, level: number): Uint8Array;
  /** Decodes one or more frames. Damaged data, or content beyond `capacity` bytes, is a `KilnError`. */
  decompress(frames: Uint8Array, capacity: number): Uint8Array;
}

interface Wasm {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  _ZSTD_isError(result: number): number;
  _ZSTD_compressBound(size: number): number;
  _ZSTD_compress(target: number, capacity: number, source: number, size: number, level: number): number;
  _ZSTD_decompress(target: number, capacity: number, source: number, size: number): number;
}

const WASM_MEMORY = 2 ** 31;

/** A pinned build of libzstd, so that every Node version writes the same bytes. */
export const loadZstd = once(async (): Promise<Zstd> => {
  const require = createRequire(import.meta.url);
  const entry = require.resolve('@bokuweb/zstd-wasm');
  await require(entry).init();
  // The package's own wrappers allocate whatever a frame claims to need, so libzstd is called directly.
  const wasm: Wasm = require(join(dirname(entry), 'module.js')).Module;

  function run(input: Uint8Array, capacity: number, failure: string, call: (to: number, from: number) => number) {
    const total = input.length + capacity + 1;
    const source = total < WASM_MEMORY ? wasm._malloc(total) : 0;
    if (source === 0) throw new KilnError(`${total} bytes are too many for zstd to hold at once`);
    try {
      const target = source + input.length;
      wasm.HEAPU8.set(input, source);
      const size = call(target, source);
      if (wasm._ZSTD_isError(size)) throw new KilnError(failure);
      return wasm.HEAPU8.slice(target, target + size);
    } finally {
      wasm._free(source);
    }
  }

  return {
    compress(bytes, level) {
      const capacity = wasm._ZSTD_compressBound(bytes.length) >>> 0;
      return run(bytes, capacity, `zstd ran out of memory at level ${level}`, (to, from) =>
        wasm._ZSTD_compress(to, capacity, from, bytes.length, level),
      );
    },
    decompress: (frames, capacity) =>
      run(frames, capacity, 'the zstd data is damaged', (to, from) =>
        wasm._ZSTD_decompress(to, capacity, from, frames.length),
      ),
  };
});
