import { assignCodes, buildCodes, costOf, lengthOf, setLength } from './huffman';

export const MAX_MATCH: u32 = 258;

const END_OF_BLOCK: u32 = 256;
/** Tables hold the literals and lengths, and then the distances. */
export const LITERALS: u32 = 288;
export const DISTANCES: u32 = 30;
const TABLE_BYTES = 320 * 4;
const BLOCK_TOKENS = 16384;
/** Below this, codes of the block's own take longer to make than all the rest, and save a few bytes at most. */
const FEW_TOKENS: u32 = 300;

/** A token is a symbol in 9 bits, a length's extra bits in 5, a distance's symbol in 5, and its extra bits. */
const TOKENS = memory.data(BLOCK_TOKENS * 4);
const TOKENS_END = TOKENS + BLOCK_TOKENS * 4;
const COUNTS = memory.data(TABLE_BYTES);
export const FIXED_CODES = memory.data(TABLE_BYTES);
const OWN_CODES = memory.data(TABLE_BYTES);

// A block's own codes are described by their lengths, which have runs and codes in turn.
export const LENGTH_SYMBOLS: u32 = 19;
export const LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);
const LENGTH_COUNTS = memory.data(LENGTH_SYMBOLS * 4);
const LENGTH_CODES = memory.data(LENGTH_SYMBOLS * 4);
/** For each symbol of a description, four bytes: the symbol, its extra bits, and how many those are. */
const DESCRIPTION = memory.data(TABLE_BYTES);

let tokens: usize = 0;
let described: usize = 0;
let output: usize = 0;
let pending: u64 = 0;
let pendingBits: u64 = 0;

for (let symbol: u32 = 0; symbol < LITERALS + DISTANCES; symbol++) {
  setLength(FIXED_CODES, symbol, symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : symbol < LITERALS ? 8 : 5);
}
assignCodes(FIXED_CODES, LITERALS);
assignCodes(FIXED_CODES + LITERALS * 4, DISTANCES);

function put(value: u64, bits: u32): void {
  pending |= value << pendingBits;
  pendingBits += bits;
  store<u64>(output, pending);
  output += <usize>(pendingBits >> 3);
  pending >>= pendingBits & 56;
  pendingBits &= 7;
}

function putSymbol(codes: usize, symbol: u32): void {
  put(load<u16>(codes + symbol * 4), lengthOf(codes, symbol));
}

function count(counts: usize, symbol: u32): void {
  store<u32>(counts + symbol * 4, load<u32>(counts + symbol * 4) + 1);
}

function describe(symbol: u32, extra: u32, extraBits: u32): u32 {
  count(LENGTH_COUNTS, symbol);
  store<u32>(described, symbol | (extra << 8) | (extraBits << 16));
  described += 4;
  return extraBits;
}

/** Describes the lengths of the symbols from `symbol` up to `end`. Returns how many extra bits that takes. */
function describeLengths(symbol: u32, end: u32): u32 {
  let bits: u32 = 0;
  for (let before: u32 = 0, run: u32 = 0; symbol < end; symbol += run) {
    const length = lengthOf(OWN_CODES, symbol);
    const longest = min<u32>(end - symbol, length === 0 ? 138 : length === before ? 6 : 1);
    for (run = 1; run < longest && lengthOf(OWN_CODES, symbol + run) === length;) run++;
    if (run < 3) run = 1;
    if (run === 1) describe(length, 0, 0);
    else if (length > 0) bits += describe(16, run - 3, 2);
    else bits += run < 11 ? describe(17, run - 3, 3) : describe(18, run - 11, 7);
    before = length;
  }
  return bits;
}

/** Starts a block with codes of its own, if that makes it smaller. */
function startWithOwnCodes(): bool {
  buildCodes(COUNTS, 286, 15, OWN_CODES);
  buildCodes(COUNTS + LITERALS * 4, DISTANCES, 15, OWN_CODES + LITERALS * 4);
  described = DESCRIPTION;
  memory.fill(LENGTH_COUNTS, 0, LENGTH_SYMBOLS * 4);
  let bits: u32 = 14 + 3 * LENGTH_SYMBOLS + describeLengths(0, 286) + describeLengths(LITERALS, LITERALS + DISTANCES);
  buildCodes(LENGTH_COUNTS, LENGTH_SYMBOLS, 7, LENGTH_CODES);
  bits += costOf(LENGTH_COUNTS, LENGTH_SYMBOLS, LENGTH_CODES) + costOf(COUNTS, LITERALS + DISTANCES, OWN_CODES);
  if (bits >= costOf(COUNTS, LITERALS + DISTANCES, FIXED_CODES)) return false;

  put(0b100, 3);
  put(286 - 257, 5);
  put(DISTANCES - 1, 5);
  put(LENGTH_SYMBOLS - 4, 4);
  for (let at: u32 = 0; at < LENGTH_SYMBOLS; at++) put(lengthOf(LENGTH_CODES, load<u8>(LENGTH_ORDER + at)), 3);
  for (let at = DESCRIPTION; at < described; at += 4) {
    putSymbol(LENGTH_CODES, load<u8>(at));
    put(load<u8>(at, 1), load<u8>(at, 2));
  }
  return true;
}

function writeBlock(): void {
  count(COUNTS, END_OF_BLOCK);
  const hasOwnCodes = tokens - TOKENS >= FEW_TOKENS * 4 && startWithOwnCodes();
  if (!hasOwnCodes) put(0b010, 3);
  const codes = hasOwnCodes ? OWN_CODES : FIXED_CODES;
  // As `put` does, but with its state in registers.
  let to = output;
  let bits = pending;
  let filled = pendingBits;
  for (let at = TOKENS, end = tokens; at < end; at += 4) {
    const token = load<u32>(at);
    const symbol = token & 511;
    bits |= (<u64>load<u16>(codes + symbol * 4)) << filled;
    filled += lengthOf(codes, symbol);
    if (symbol > END_OF_BLOCK) {
      const distance = (token >> 14) & 31;
      bits |= (<u64>((token >> 9) & 31)) << filled;
      filled += symbol < 265 || symbol === 285 ? 0 : (symbol - 261) >> 2;
      bits |= (<u64>load<u16>(codes + (LITERALS + distance) * 4)) << filled;
      filled += lengthOf(codes, LITERALS + distance);
      bits |= (<u64>(token >> 19)) << filled;
      filled += max<u32>(distance >> 1, 1) - 1;
    }
    store<u64>(to, bits);
    to += <usize>(filled >> 3);
    bits >>= filled & 56;
    filled &= 7;
  }
  output = to;
  pending = bits;
  pendingBits = filled;
  putSymbol(codes, END_OF_BLOCK);
  tokens = TOKENS;
  memory.fill(COUNTS, 0, TABLE_BYTES);
}

export function startBlocks(to: usize): void {
  output = to;
  tokens = TOKENS;
}

/** An empty stored block brings the output to a whole byte. Returns where it ends. */
export function finishBlocks(): usize {
  if (tokens > TOKENS) writeBlock();
  put(0, 3);
  put(0, <u32>((8 - pendingBits) & 7));
  put(0xffff0000, 32);
  return output;
}

export function addLiterals(at: usize, end: usize): void {
  while (at < end) {
    let to = tokens;
    for (const stop = min(end, at + ((TOKENS_END - to) >> 2)); at < stop; at++, to += 4) {
      store<u32>(to, load<u8>(at));
      count(COUNTS, load<u8>(at));
    }
    tokens = to;
    if (to === TOKENS_END) writeBlock();
  }
}

/** Lengths come four to each power of two and distances two, with the rest in extra bits. */
export function addMatch(length: u32, distance: u32): void {
  const longer = length - 3;
  const lengthBits = 29 - clz(longer | 4);
  const lengthPart = (257 + 4 * lengthBits + (longer >> lengthBits)) | ((longer & ((1 << lengthBits) - 1)) << 9);
  const further = distance - 1;
  const distanceBits = 30 - clz(further | 2);
  const distanceSymbol = 2 * distanceBits + (further >> distanceBits);
  count(COUNTS, LITERALS + distanceSymbol);
  const token = length === MAX_MATCH ? 285 : lengthPart;
  count(COUNTS, token & 511);
  store<u32>(tokens, token | (distanceSymbol << 14) | ((further & ((1 << distanceBits) - 1)) << 19));
  tokens += 4;
  if (tokens === TOKENS_END) writeBlock();
}
