import { Readable } from 'node:stream';
import { constants, createInflateRaw, deflateRawSync, inflateRawSync } from 'node:zlib';
import { KilnError } from '../base/errors.ts';
import { decompressZstd, loadZstd } from '../base/zstd.ts';
import { blocksOf, type Content } from './file.ts';
import type { Compression } from './format.ts';
import { BLOCK_SIZE } from './kpak-layout.ts';
import { frameEnd } from './zstd-frames.ts';

/** zstd holds a frame and its content in memory together. */
const MAX_FRAME_CONTENT = 2 ** 30;

export interface Encoding {
  compression: Exclude<Compression, 'none'>;
  level: number;
  /** Content is compressed in independent pieces of this size. */
  blockSize: number;
}

/** Returns a function that compresses content piece by piece. Patches repeat it, so its bytes must not change. */
export async function loadEncoder({ compression, level, blockSize }: Encoding) {
  const zstd = compression === 'zstd' ? await loadZstd() : undefined;
  return function* encode(content: Content): Generator<Uint8Array> {
    let left = content.size;
    for (const block of blocksOf(content, blockSize)) {
      left -= block.length;
      // Flushed pieces, of which only the last is marked final, join into one deflate stream.
      const finishFlush = left > 0 ? constants.Z_SYNC_FLUSH : constants.Z_FINISH;
      yield zstd ? zstd.compress(block, level) : deflateRawSync(block, { level, finishFlush });
    }
  };
}

function* unzstd(stored: Content, size: number, frameSize: number): Generator<Uint8Array> {
  const capacity = Math.min(size, frameSize);
  if (capacity > MAX_FRAME_CONTENT) throw new KilnError('a zstd frame of over 1 GiB cannot be read');
  for (let start = 0; start < stored.size;) {
    const end = size <= frameSize ? stored.size : frameEnd(stored, start);
    yield decompressZstd(stored.read(start, end - start), capacity);
    start = end;
  }
}

async function* inflate(stored: Content, size: number): AsyncGenerator<Uint8Array> {
  try {
    if (size <= BLOCK_SIZE) yield inflateRawSync(stored.read(0, stored.size), { maxOutputLength: size + 1 });
    else {
      const inflater = createInflateRaw({ chunkSize: BLOCK_SIZE });
      yield* Readable.from(blocksOf(stored))
        .on('error', (error) => inflater.destroy(error))
        .pipe(inflater);
    }
  } catch (cause) {
    throw cause instanceof KilnError ? cause : new KilnError('the deflate data is damaged', { cause });
  }
}

/** Decodes piece by piece. The caller checks that the pieces add up to `size`. */
export function decode(stored: Content, compression: Compression, size: number, frameSize = size) {
  if (compression === 'none') return blocksOf(stored);
  return compression === 'zstd' ? unzstd(stored, size, frameSize) : inflate(stored, size);
}
