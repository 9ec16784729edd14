// Deflate with its fixed codes and one guess at each match. Setting zlib up takes longer than this does on a sprite.

const MIN_MATCH = 4;
const MAX_MATCH = 258;
const MAX_DISTANCE: usize = 32768;
const END_OF_BLOCK = 256;
const SYMBOLS = 288;
const HASH_BITS = 12;

/** For each symbol, its code with the first bit lowest, and its length in the upper half. */
const CODES = memory.data(SYMBOLS * 4);
/** For each hash of four bytes, where they were last seen. */
const SEEN = memory.data(4 << HASH_BITS);

/** Memory from here on is the caller's. */
export const free: usize = __heap_base;

let output: usize = 0;
let pending: u64 = 0;
let pendingBits: u64 = 0;

function reversed(code: u32, bits: u32): u32 {
  let result: u32 = 0;
  for (let bit: u32 = 0; bit < bits; bit++) result = (result << 1) | ((code >> bit) & 1);
  return result;
}

function defineCodes(first: u32, end: u32, code: u32, bits: u32): void {
  for (let symbol = first; symbol < end; symbol++)
    store<u32>(CODES + symbol * 4, reversed(code++, bits) | (bits << 16));
}

defineCodes(0, 144, 0x30, 8);
defineCodes(144, 256, 0x190, 9);
defineCodes(256, 280, 0, 7);
defineCodes(280, SYMBOLS, 0xc0, 8);

function put(value: u32, bits: u32): void {
  pending |= (<u64>value) << pendingBits;
  pendingBits += bits;
  store<u64>(output, pending);
  output += <usize>(pendingBits >> 3);
  pending >>= pendingBits & 56;
  pendingBits &= 7;
}

function putSymbol(symbol: u32): void {
  put(load<u16>(CODES + symbol * 4), load<u16>(CODES + symbol * 4, 2));
}

/** Lengths come four to each power of two and distances two, with the rest in extra bits. */
function putMatch(length: u32, distance: u32): void {
  const longer = length - 3;
  const lengthBits = 29 - clz(longer | 4);
  if (length === MAX_MATCH) putSymbol(285);
  else {
    putSymbol(257 + 4 * lengthBits + (longer >> lengthBits));
    put(longer & ((1 << lengthBits) - 1), lengthBits);
  }
  const further = distance - 1;
  const distanceBits = 30 - clz(further | 2);
  put(reversed(2 * distanceBits + (further >> distanceBits), 5), 5);
  put(further & ((1 << distanceBits) - 1), distanceBits);
}

function matchLength(at: usize, earlier: usize, end: usize): u32 {
  const most = min<u32>(MAX_MATCH, end - at);
  for (let length: u32 = 0; length < most; length += 8) {
    const difference = load<u64>(at + length) ^ load<u64>(earlier + length);
    if (difference) return min(most, length + (<u32>ctz(difference) >> 3));
  }
  return most;
}

function adler32(at: usize, end: usize): u32 {
  let low: u64 = 1;
  let high: u64 = 0;
  for (; at < end; at++) {
    low += load<u8>(at);
    high += low;
  }
  return <u32>(((high % 65521) << 16) | (low % 65521));
}

/**
 * Writes the bytes from `start` up to `end` as a zlib stream at `to`, and returns where it ends.
 * The stream may be an eighth longer than they are, and 16 bytes more are touched after both.
 */
export function deflate(start: usize, end: usize, to: usize): usize {
  memory.fill(SEEN, 0, 4 << HASH_BITS);
  output = to;
  put(0x0178, 16); // zlib's header
  put(0b011, 3); // the last block, with fixed codes
  for (let at = start; at < end; ) {
    const slot = SEEN + ((load<u32>(at) * 0x9e3779b1) >>> (32 - HASH_BITS)) * 4;
    const earlier = load<usize>(slot);
    store<usize>(slot, at);
    const length = earlier && at - earlier <= MAX_DISTANCE ? matchLength(at, earlier, end) : 0;
    if (length >= <u32>MIN_MATCH) {
      putMatch(length, at - earlier);
      at += length;
    } else putSymbol(load<u8>(at++));
  }
  putSymbol(END_OF_BLOCK);
  put(0, <u32>((8 - pendingBits) & 7));
  put(bswap(adler32(start, end)), 32);
  return output;
}
