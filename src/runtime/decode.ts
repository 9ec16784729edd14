import { decompress } from 'fzstd';
import { BLOCK_SIZE, type KpakEntry } from '../pack/kpak-layout.ts';
import { frameEnd } from '../pack/zstd-frames.ts';
import { type Bytes, hasHash, zlib } from './platform.ts';

function unzstd(stored: Bytes, size: number): Bytes {
  const frames = { size: stored.length, read: (at: number, length: number) => stored.subarray(at, at + length) };
  const bytes = new Uint8Array(size);
  for (let start = 0, done = 0; done < size; done += BLOCK_SIZE) {
    const end = frameEnd(frames, start);
    const [frame, block] = [stored.subarray(start, end), bytes.subarray(done, done + BLOCK_SIZE)];
    if (zlib)
      block.set(zlib.zstdDecompressSync(frame, { maxOutputLength: block.length, chunkSize: block.length + 64 }));
    else decompress(frame, block);
    start = end;
  }
  return bytes;
}

/** An entry's content from its stored bytes, checked against its hash. */
export async function decodeEntry(entry: KpakEntry, stored: Bytes): Promise<Bytes> {
  let cause: unknown;
  try {
    const bytes = entry.compression === 'zstd' ? unzstd(stored, entry.size) : stored;
    if (bytes.length === entry.size && (await hasHash(bytes, entry.hash))) return bytes;
  } catch (error) {
    cause = error;
  }
  throw new Error(`"${entry.path}" is damaged, or the pack was replaced while open`, { cause });
}
