import { addLiterals, addMatch, MAX_MATCH } from './blocks';

const MIN_MATCH: u32 = 4;
const WINDOW: u32 = 32768;
const MOST_HASH_BITS: u32 = 15;
/** A match this long is taken without looking for a better one at the next byte. */
const GOOD_MATCH: u32 = 16;

/** For each hash of four bytes, where they were last filed. */
const LATEST = memory.data(4 << MOST_HASH_BITS);
/** For each place in the window that was filed, the one before it with the same hash. */
const EARLIER = memory.data(4 * WINDOW);

let first: usize = 0;
let last: usize = 0;
let pixel: u32 = 0;
let row: u32 = 0;
let hashShift: u32 = 0;

/** A bit for each of the 16 bytes that differs. */
function differences(a: usize, b: usize): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b))) ^ 0xffff;
}

function matchLength(at: usize, earlier: usize, most: u32): u32 {
  for (let length: u32 = 0; length < most; length += 16) {
    const mask = differences(at + length, earlier + length);
    if (mask) return min(most, length + ctz(mask));
  }
  return most;
}

/** Returns the place that was filed before with the same hash, or zero. */
function file(at: usize): usize {
  const slot = LATEST + ((load<u32>(at) * 0x9e3779b1) >>> hashShift) * 4;
  const earlier = load<usize>(slot);
  store<usize>(slot, at);
  store<usize>(EARLIER + (at & (WINDOW - 1)) * 4, earlier);
  return earlier;
}

/** Files the bytes that differ from the pixel before. */
function fileEdges(at: usize, end: usize): void {
  end = min(end, last - 3);
  for (at = max(at, first + pixel); at < end; at += 16) {
    for (let mask = differences(at, at - pixel); mask; mask &= mask - 1) {
      const edge = at + ctz(mask);
      if (edge >= end) return;
      file(edge);
    }
  }
}

/** Files `at`, and returns the longest match there that is longer than `best`: its distance above its length. */
function search(at: usize, best: u32, tries: u32): u32 {
  const most = min(MAX_MATCH, <u32>(last - at));
  if (most <= best) return 0;
  const reach = min(WINDOW - 1, <u32>(at - first));
  let distance: u32 = 0;
  let earlier = file(at);
  if (pixel <= reach) {
    const length = matchLength(at, at - pixel, most);
    if (length > best) {
      best = length;
      distance = pixel;
    }
  }
  if (row <= reach && best < most && load<u32>(at + best - 3) === load<u32>(at - row + best - 3)) {
    const length = matchLength(at, at - row, most);
    if (length > best) {
      best = length;
      distance = row;
    }
  }
  for (; tries > 0 && best < most && at - earlier <= reach; tries--) {
    if (load<u32>(at + best - 3) === load<u32>(earlier + best - 3)) {
      const length = matchLength(at, earlier, most);
      if (length > best) {
        best = length;
        distance = <u32>(at - earlier);
      }
    }
    earlier = load<usize>(EARLIER + (earlier & (WINDOW - 1)) * 4);
  }
  return distance ? (distance << 9) | best : 0;
}

/** Tries the pixel before, the row above, and then the places that were filed. */
export function findMatches(start: usize, end: usize, pixelBytes: u32, stride: u32, tries: u32): void {
  const hashBits = min(MOST_HASH_BITS, 32 - clz(<u32>(end - start) + 16));
  memory.fill(LATEST, 0, 4 << hashBits);
  hashShift = 32 - hashBits;
  first = start;
  last = end;
  pixel = pixelBytes;
  row = stride;
  let literals = start;
  for (let at = start; at < end;) {
    let match = search(at, MIN_MATCH - 1, tries);
    if (!match) {
      at++;
      continue;
    }
    let filed = at + 1;
    for (; (match & 511) < GOOD_MATCH; at++) {
      const next = search(filed++, match & 511, tries);
      if (!next) break;
      match = next;
    }
    addLiterals(literals, at);
    addMatch(match & 511, match >> 9);
    literals = at += match & 511;
    fileEdges(filed, at);
  }
  addLiterals(literals, end);
}

export function findRuns(start: usize, end: usize): void {
  let literals = start;
  for (let at = start + 1; at + MIN_MATCH <= end;) {
    const repeats = differences(at, at - 1) ^ 0xffff;
    const runs = repeats & (repeats >> 1) & (repeats >> 2) & (repeats >> 3);
    at += min<u32>(13, ctz(runs));
    if (!runs || at + MIN_MATCH > end) continue;
    const length = matchLength(at, at - 1, min(MAX_MATCH, <u32>(end - at)));
    addLiterals(literals, at);
    addMatch(length, 1);
    literals = at += length;
  }
  addLiterals(literals, end);
}
