import { sliceOf } from '../file.ts';
import type { Stored } from '../format.ts';
import { headerOf, kpak } from '../kpak.ts';
import type { Pack } from '../read.ts';
import { frameEnd } from '../zstd-frames.ts';
import { MAX_SPAN_SIZE, type Span } from './coding.ts';

/** What is too large for one span is cut into pieces of this size. */
const PIECE_SIZE = 2 ** 25;

/** An entry, or what lies between entries. Its `name` finds its counterpart in another version of the pack. */
export interface Part {
  name: string;
  isEntry: boolean;
  /** One, unless the part is very large. */
  spans: Span[];
}

export const plainSpan = (offset: number, size: number): Span => ({ coding: 'none', offset, storedSize: size, size });

function cut(pack: Pack, whole: Span): Span[] {
  if (Math.max(whole.size, whole.storedSize) <= MAX_SPAN_SIZE) return [whole];
  const spans: Span[] = [];
  const { frameSize } = pack.format;
  const stored = sliceOf(pack.file, whole.offset, whole.storedSize);
  for (let start = 0, left = whole.size; start < stored.size; start += spans[spans.length - 1].storedSize) {
    if (whole.coding === 'zstd' && frameSize && left > 0) {
      const size = Math.min(PIECE_SIZE, left);
      let end = start;
      for (let decoded = 0; decoded < size; decoded += frameSize) end = frameEnd(stored, end);
      spans.push({ coding: 'zstd', offset: whole.offset + start, storedSize: end - start, size });
      left -= size;
    } else spans.push(plainSpan(whole.offset + start, Math.min(PIECE_SIZE, stored.size - start)));
  }
  return spans;
}

/** Covers a pack from its first byte to its last. */
export function partsOf(pack: Pack): Part[] {
  const parts: Part[] = [];
  let end = 0;
  const add = (name: string, isEntry: boolean, span: Span) => {
    if (span.storedSize > 0) parts.push({ name, isEntry, spans: cut(pack, span) });
    end = span.offset + span.storedSize;
  };
  // The other parts' names start with a slash, as no entry's can.
  if (pack.format === kpak)
    add('/index', false, { ...plainSpan(0, headerOf(pack.file).indexSize), coding: 'kpak-index' });
  const { table } = pack.index;
  const stored: (Stored & { path: string })[] = [...pack.entries, ...(table ? [{ ...table, path: '/table' }] : [])];
  for (const { path, compression, offset, storedSize, size } of stored.sort((a, b) => a.offset - b.offset)) {
    if (offset < end || storedSize === 0) continue;
    add(end === 0 ? '/start' : `/before/${path}`, false, plainSpan(end, offset - end));
    const span =
      compression === 'none' ? plainSpan(offset, storedSize) : { coding: compression, offset, storedSize, size };
    add(path, path !== '/table', span);
  }
  add('/end', false, plainSpan(end, pack.file.size - end));
  return parts;
}

/** The piece at `position` with its neighbours, which may hold what an edit has shifted. */
export function around(spans: Span[], position: number): Span {
  const middle = Math.min(position, spans.length - 1);
  const near = spans.slice(Math.max(0, middle - 1), middle + 2).filter(({ coding }) => coding === spans[middle].coding);
  const total = (field: 'storedSize' | 'size') => near.reduce((sum, span) => sum + span[field], 0);
  return { ...near[0], storedSize: total('storedSize'), size: total('size') };
}
