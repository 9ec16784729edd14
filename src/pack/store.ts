import { createHash } from 'node:crypto';
import { sha256 } from '../base/hash.ts';
import { splitPath } from '../base/paths.ts';
import { type Encoding, loadEncoder } from './compression.ts';
import { blocksOf, type Content, contentOf, InputFile, type OutputFile } from './file.ts';
import type { PackInput, Stored } from './format.ts';
import { BLOCK_SIZE } from './kpak-layout.ts';

export const DEFAULT_ZSTD_LEVEL = 3;

const ALREADY_COMPRESSED = new Set(
  '.png .jpg .jpeg .webp .avif .gif .ogg .opus .mp3 .m4a .flac .mp4 .webm .woff .woff2 .zip .gz .zst'.split(' '),
);
/** A smaller saving is not worth decoding on every load. */
const MIN_SAVING = 1 / 32;

/** Opens an input for the length of `use`. A small file is read once, however often `use` looks at it. */
export function withContent<T>(input: PackInput, use: (content: Content) => T): T {
  if (input.bytes) return use(contentOf(input.bytes));
  const file = new InputFile(input.file);
  try {
    return use(file.size <= BLOCK_SIZE ? contentOf(file.read(0, file.size)) : file);
  } finally {
    file.close();
  }
}

export function hashContent(content: Content): string {
  if (content.size <= BLOCK_SIZE) return sha256(content.read(0, content.size));
  const hash = createHash('sha256');
  for (const block of blocksOf(content)) hash.update(block);
  return hash.digest('hex');
}

export function storePlain(output: OutputFile, content: Content): Stored {
  const offset = output.length;
  for (const block of blocksOf(content)) output.write(block);
  return { offset, storedSize: content.size, size: content.size, compression: 'none' };
}

/** Returns a function that appends content compressed. Where that does not pay, it appends and returns nothing. */
export async function loadCompressor(output: OutputFile, encoding: Encoding) {
  const encode = encoding.level > 0 ? await loadEncoder(encoding) : undefined;
  return (input: PackInput, content: Content): Stored | undefined => {
    if (!encode || input.stored || ALREADY_COMPRESSED.has(splitPath(input.path).extension)) return undefined;
    const offset = output.length;
    for (const piece of encode(content)) output.write(piece);
    const storedSize = output.length - offset;
    const { size } = content;
    if (storedSize < size * (1 - MIN_SAVING)) return { offset, storedSize, size, compression: encoding.compression };
    output.truncate(offset);
    return undefined;
  };
}

export type Hashed = Stored & { hash: string };

/** Stores the content of each input once, however many paths share it. Returns where each input went. */
export function storeDistinct(inputs: PackInput[], store: (input: PackInput, content: Content) => Stored): Hashed[] {
  const byHash = new Map<string, Hashed>();
  const storeIfNew = (input: PackInput, content: Content) => {
    const hash = input.hash ?? hashContent(content);
    const stored = byHash.get(hash) ?? { ...store(input, content), hash };
    byHash.set(hash, stored);
    return stored;
  };
  return inputs.map((input) => byHash.get(input.hash ?? '') ?? withContent(input, (found) => storeIfNew(input, found)));
}
