// Inflate (RFC 1951) into memory whose size is known. It does not say what is wrong with a stream, and may turn bad
// codes into wrong bytes: the caller checks the result against the stream's checksum.
import { DISTANCES, FIXED_CODES, LENGTH_ORDER, LENGTH_SYMBOLS, LITERALS } from './blocks';
import { assignCodes, lengthOf, setLength } from './huffman';

const SHORT_BITS: u32 = 9;
/** For each value of the next bits, a symbol above the length of its code in four bits. Zero is no code. */
const LITERAL_TABLE = memory.data(2 << 15, 16);
const DISTANCE_TABLE = memory.data(2 << 15, 16);
const CODES = memory.data((LITERALS + 32 + 138) * 4, 16);
/** For each distance below 16, the shuffle that repeats that many bytes across a vector. */
const REPEATS = memory.data(16 * 16, 16);

for (let at: u32 = 16; at < 256; at++) store<u8>(REPEATS + at, (at & 15) % (at >> 4));

/** In bits. */
let position: u64 = 0;
let limit: u64 = 0;
let first: usize = 0;
let output: usize = 0;
let last: usize = 0;

/** At least 57 bits. */
function bitsAt(at: u64): u64 {
  return load<u64>(<usize>(at >> 3)) >> (at & 7);
}

function take(count: u32): u32 {
  const value = <u32>bitsAt(min(position, limit)) & ((1 << count) - 1);
  position += count;
  return value;
}

function fillTable(table: usize, size: u32, codes: usize, symbols: u32, shortest: u32, longest: u32): void {
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const length: u32 = lengthOf(codes, symbol);
    if (length < shortest || length > longest) continue;
    for (let at: u32 = load<u16>(codes + symbol * 4); at < size; at += 1 << length) {
      store<u16>(table + at * 2, (symbol << 4) | length);
    }
  }
}

/** Returns the mask of the bits by which the table is looked up. */
function buildTable(table: usize, codes: usize, symbols: u32): u32 {
  let longest: u32 = 0;
  for (let symbol: u32 = 0; symbol < symbols; symbol++) longest = max(longest, lengthOf(codes, symbol));
  // Short codes fill most of a table, so they are placed in a small one, which is then doubled.
  let size: u32 = 1 << min(longest, SHORT_BITS);
  memory.fill(table, 0, size * 2);
  fillTable(table, size, codes, symbols, 1, SHORT_BITS);
  for (; size < 1 << longest; size *= 2) memory.copy(table + size * 2, table, size * 2);
  fillTable(table, size, codes, symbols, SHORT_BITS + 1, longest);
  return size - 1;
}

/** It may write 15 bytes too many. */
function copyMatch(to: usize, length: u32, distance: u32): void {
  const end = to + length;
  if (distance >= 16) {
    for (; to < end; to += 16) v128.store(to, v128.load(to - distance));
    return;
  }
  const pattern = i8x16.swizzle(v128.load(to - distance), v128.load(REPEATS + distance * 16));
  const step = 16 - (16 % distance);
  for (; to < end; to += step) v128.store(to, pattern);
}

/** `codes` are those of the literals and lengths, and then of the distances. */
function readSymbols(codes: usize, literals: u32, distances: u32): bool {
  const literalMask = buildTable(LITERAL_TABLE, codes, literals);
  const distanceMask = buildTable(DISTANCE_TABLE, codes + literals * 4, distances);
  const end = last;
  let to = output;
  for (let at = position, stop = limit; at < stop && to <= end;) {
    let bits = bitsAt(at);
    const entry = <u32>load<u16>(LITERAL_TABLE + (<u32>bits & literalMask) * 2);
    if (entry === 0) break;
    at += entry & 15;
    if (entry < 256 << 4) {
      store<u8>(to++, entry >> 4);
      continue;
    }
    if (entry >> 4 === 256) {
      position = at;
      output = to;
      return true;
    }
    bits >>= entry & 15;
    const rank = (entry >> 4) - 257;
    const lengthBits: u32 = rank < 8 || rank === 28 ? 0 : (rank >> 2) - 1;
    const base: u32 = rank < 8 ? rank : rank === 28 ? 255 : (4 | (rank & 3)) << lengthBits;
    const length: u32 = 3 + base + (<u32>bits & ((1 << lengthBits) - 1));
    bits >>= lengthBits;
    const far = <u32>load<u16>(DISTANCE_TABLE + (<u32>bits & distanceMask) * 2);
    const distanceBits = max<u32>(far >> 5, 1) - 1;
    const extra = <u32>(bits >> (far & 15)) & ((1 << distanceBits) - 1);
    const distance: u32 = 1 + extra + (far < 2 << 4 ? far >> 4 : (2 | ((far >> 4) & 1)) << distanceBits);
    if (far === 0 || distance > to - first || length > end - to) break;
    at += lengthBits + (far & 15) + distanceBits;
    copyMatch(to, length, distance);
    to += length;
  }
  return false;
}

function readWithOwnCodes(): bool {
  const literals: u32 = 257 + take(5);
  const distances: u32 = 1 + take(5);
  const described: u32 = 4 + take(4);
  for (let at: u32 = 0; at < LENGTH_SYMBOLS; at++) {
    setLength(CODES, load<u8>(LENGTH_ORDER + at), at < described ? take(3) : 0);
  }
  assignCodes(CODES, LENGTH_SYMBOLS);
  const mask = buildTable(LITERAL_TABLE, CODES, LENGTH_SYMBOLS);
  for (let symbol: u32 = 0, length: u32 = 0; symbol < literals + distances;) {
    const entry = <u32>load<u16>(LITERAL_TABLE + (<u32>bitsAt(min(position, limit)) & mask) * 2);
    if (entry === 0) return false;
    position += entry & 15;
    const code = entry >> 4;
    if (code !== 16) length = code < 16 ? code : 0;
    const run: u32 = code < 16 ? 1 : code === 16 ? 3 + take(2) : code === 17 ? 3 + take(3) : 11 + take(7);
    for (const end = symbol + run; symbol < end; symbol++) setLength(CODES, symbol, length);
  }
  assignCodes(CODES, literals);
  assignCodes(CODES + literals * 4, distances);
  return readSymbols(CODES, literals, distances);
}

function readStored(): bool {
  position = (position + 7) & ~7;
  const length: u32 = take(16);
  if ((length ^ take(16)) !== 0xffff || position + length * 8 > limit || output + length > last) return false;
  memory.copy(output, <usize>(position >> 3), length);
  position += length * 8;
  output += length;
  return true;
}

/**
 * Returns where the blocks that start at `start` end, or zero unless they come to exactly `length` bytes at `to`.
 * Up to 16 bytes are touched after both.
 */
export function inflate(start: usize, end: usize, to: usize, length: u32): usize {
  position = <u64>start * 8;
  limit = <u64>end * 8;
  first = output = to;
  last = to + length;
  for (let isLast = false; !isLast;) {
    isLast = take(1) === 1;
    const kind = take(2);
    if (kind === 3) return 0;
    if (
      !(kind === 0 ? readStored() : kind === 1 ? readSymbols(FIXED_CODES, LITERALS, DISTANCES) : readWithOwnCodes())
    ) {
      return 0;
    }
  }
  return output === last ? <usize>((position + 7) >> 3) : 0;
}
