// The .kpak index, as docs/kpak-format.md gives it. Games ship this file, so it imports nothing.

export const KPAK_SIGNATURE = 'KPAK';
export const KPAK_VERSION = 1;
/** Console GPUs read textures in place only from multiples of 32. */
export const ALIGNMENT = 32;
/** The content of each zstd frame of an entry but its last. */
export const BLOCK_SIZE = 4 * 2 ** 20;
export const MAX_INDEX_SIZE = 2 ** 30;

/** Offsets of the header's fields. */
export const HEADER = { version: 4, check: 8, indexSize: 12, packSize: 16, id: 24, counts: 56 } as const;
export const HEADER_SIZE = 68;

/** Offsets of a record's fields. Assets and groups have only the first three. */
export const RECORD = {
  check: 0,
  textOffset: 4,
  textSize: 8,
  compression: 12,
  offset: 16,
  storedSize: 24,
  size: 32,
  hash: 40,
} as const;

/** The tables, in the order of the file, and the size of their records. */
export const ENTRIES = 0;
export const ASSETS = 1;
export const GROUPS = 2;
export const RECORD_SIZES = [72, 12, 12];

export interface KpakEntry {
  path: string;
  offset: number;
  storedSize: number;
  size: number;
  compression: 'none' | 'zstd';
  hash: string;
  dependencies: string[];
}

/** Assets that a game loads together. */
export interface PackGroup {
  name: string;
  /** The name of the group's own pack, which lies beside the main one. Empty if it has none. */
  file: string;
  /** That pack's `id`, or empty. */
  id: string;
  /** That pack's size in bytes, or 0. */
  size: number;
  /** Paths of the entries that the group needs from the main pack. */
  shared: string[];
}

/** 32-bit FNV-1a. Passing an earlier result as `state` continues it. */
export function fnv1a(bytes: Uint8Array, state = 0x811c9dc5): number {
  let hash = state;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash >>> 0;
}

export function toHex(bytes: Uint8Array): string {
  const digits = new Uint8Array(2 * bytes.length);
  for (let at = 0; at < digits.length; at++) {
    digits[at] = '0123456789abcdef'.charCodeAt(at & 1 ? bytes[at >> 1] & 15 : bytes[at >> 1] >> 4);
  }
  return decoder.decode(digits);
}

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const u64 = (view: DataView, at: number) => Number(view.getBigUint64(at, true));
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export interface KpakHeader {
  /** The header, the tables and their text: everything before the entries' data. */
  indexSize: number;
  packSize: number;
  id: string;
  counts: number[];
}

export function readHeader(bytes: Uint8Array): KpakHeader {
  if (decoder.decode(bytes.subarray(0, 4)) !== KPAK_SIGNATURE) throw new Error('this is not a .kpak');
  if (bytes.length < HEADER_SIZE) throw new Error('the pack ends early');
  const view = viewOf(bytes);
  const version = view.getUint32(HEADER.version, true);
  if (version !== KPAK_VERSION) throw new Error(`the pack has version ${version}; only ${KPAK_VERSION} can be read`);
  const indexSize = view.getUint32(HEADER.indexSize, true);
  const packSize = u64(view, HEADER.packSize);
  const counts = RECORD_SIZES.map((_, table) => view.getUint32(HEADER.counts + 4 * table, true));
  const isSound =
    view.getUint32(HEADER.check, true) === fnv1a(bytes.subarray(HEADER.indexSize, HEADER_SIZE)) &&
    recordOffset(counts, RECORD_SIZES.length, 0) <= indexSize &&
    indexSize <= Math.min(packSize, MAX_INDEX_SIZE);
  if (!isSound) throw new Error("the pack's header is damaged");
  return { indexSize, packSize, counts, id: toHex(bytes.subarray(HEADER.id, HEADER.counts)) };
}

/** Where a record starts. Position 0 of the table after the last is where the text starts. */
export function recordOffset(counts: number[], table: number, position: number): number {
  let offset = HEADER_SIZE + position * (RECORD_SIZES[table] ?? 0);
  for (let earlier = 0; earlier < table; earlier++) offset += counts[earlier] * RECORD_SIZES[earlier];
  return offset;
}

/** Searches an index where it lies. Each record is checked as it is read, so opening costs the same at any size. */
export class KpakIndex {
  readonly header: KpakHeader;
  readonly #read: (offset: number, length: number) => Uint8Array;

  constructor(header: KpakHeader, read: (offset: number, length: number) => Uint8Array) {
    this.header = header;
    this.#read = read;
  }

  #record(table: number, position: number): { fields: Uint8Array; text: Uint8Array } {
    const fields = this.#read(recordOffset(this.header.counts, table, position), RECORD_SIZES[table]);
    const view = viewOf(fields);
    const start = view.getUint32(RECORD.textOffset, true);
    const size = view.getUint32(RECORD.textSize, true);
    const text = start + size <= this.header.indexSize ? this.#read(start, size) : undefined;
    const check = text?.at(-1) === 0 && fnv1a(text, fnv1a(fields.subarray(RECORD.textOffset)));
    if (!text || check !== view.getUint32(RECORD.check, true)) throw new Error("the pack's index is damaged");
    return { fields, text };
  }

  /** A record's name, then its other strings. */
  strings(table: number, position: number): string[] {
    return splitText(this.#record(table, position).text);
  }

  entry(position: number): KpakEntry {
    const { fields, text } = this.#record(ENTRIES, position);
    const [path, ...dependencies] = splitText(text);
    const view = viewOf(fields);
    const compression = (['none', 'zstd'] as const)[view.getUint32(RECORD.compression, true)];
    if (!compression) throw new Error(`"${path}" is compressed in an unknown way`);
    const [offset, storedSize, size] = [RECORD.offset, RECORD.storedSize, RECORD.size].map((at) => u64(view, at));
    if (offset + storedSize > this.header.packSize) throw new Error(`"${path}" lies outside the pack`);
    return { path, offset, storedSize, size, compression, hash: toHex(fields.subarray(RECORD.hash)), dependencies };
  }

  /** The position of the record with this name, or -1. */
  find(table: number, name: string): number {
    const wanted = new TextEncoder().encode(`${name}\0`);
    for (let low = 0, high = this.header.counts[table]; low < high;) {
      const middle = (low + high) >>> 1;
      const { text } = this.#record(table, middle);
      let at = 0;
      while (at < wanted.length && text[at] === wanted[at]) at++;
      if (at === wanted.length) return middle;
      if (text[at] < wanted[at]) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  findEntry(path: string): KpakEntry | undefined {
    const position = this.find(ENTRIES, path);
    return position < 0 ? undefined : this.entry(position);
  }

  entries(): KpakEntry[] {
    return Array.from({ length: this.header.counts[ENTRIES] }, (_, position) => this.entry(position));
  }

  groups(): PackGroup[] {
    return this.rows(GROUPS).map(([name, file, id, size, ...shared]) => ({ name, file, id, size: +size, shared }));
  }

  rows(table: number): string[][] {
    return Array.from({ length: this.header.counts[table] }, (_, position) => this.strings(table, position));
  }
}

function splitText(text: Uint8Array): string[] {
  return decoder.decode(text).slice(0, -1).split('\0');
}
