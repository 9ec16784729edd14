import { KilnError } from '../../base/errors.ts';
import { decode, loadEncoder } from '../compression.ts';
import { type Content, contentOf, sliceOf } from '../file.ts';
import { maskIndex } from './index-mask.ts';

/** How a span's bytes in the pack relate to the content that is compared. A patch holds the position in this list. */
export const CODINGS = ['none', 'zstd', 'deflate', 'kpak-index'] as const;
export type Coding = (typeof CODINGS)[number];

/** No span's content is larger, so that memory stays bounded. */
export const MAX_SPAN_SIZE = 2 ** 28;

/** A stretch of a pack. `size` is that of its content. */
export interface Span {
  coding: Coding;
  offset: number;
  storedSize: number;
  size: number;
}

/** All that is needed to turn content back into the very bytes of a span. */
export interface Recipe {
  coding: Coding;
  level: number;
  blockSize: number;
}

export async function decodeSpan(pack: Content, { coding, offset, storedSize, size }: Span): Promise<Uint8Array> {
  if (coding === 'none') return pack.read(offset, size);
  if (coding === 'kpak-index') return maskIndex(pack.read(offset, size), 'mask');
  const pieces = [];
  let decoded = 0;
  for await (const piece of decode(sliceOf(pack, offset, storedSize), coding, size)) {
    decoded += piece.length;
    if (decoded > size) break;
    pieces.push(piece);
  }
  if (decoded !== size) throw new KilnError(`the entry at byte ${offset} is damaged`);
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
}

export async function encodeSpan(
  content: Uint8Array,
  { coding, level, blockSize }: Recipe,
): Promise<Iterable<Uint8Array>> {
  if (coding === 'none') return [content];
  if (coding === 'kpak-index') return [maskIndex(content, 'unmask')];
  return (await loadEncoder({ compression: coding, level, blockSize }))(contentOf(content));
}
