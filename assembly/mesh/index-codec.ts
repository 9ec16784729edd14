// The TRIANGLES and INDICES modes of EXT_meshopt_compression. The state here mirrors the decoder's.
import { indexAt, setWord, word } from './words';

/** The last 16 vertices, and the last 16 edges as pairs of words. Each newer one lies below the one before. */
const VERTICES = memory.data(64, 16);
const EDGES = memory.data(128, 16);
/** The 14 pairs of vertex codes that need no byte of their own, and two zeros. The first pairs to occur take them. */
const PAIRS = memory.data(16, 16);
const SPELLED_OUT: u32 = 15;

let newestVertex: u32 = 0;
let newestEdge: u32 = 0;
let pairCount: u32 = 0;
/** The lowest vertex that has not been used yet, if vertices are numbered in order of use. */
let next: u32 = 0;
/** The last vertex that was spelled out. */
let last: u32 = 0;
let data: usize = 0;

function writeNumber(value: u32): void {
  for (; value > 0x7f; value >>= 7) store<u8>(data++, value | 0x80);
  store<u8>(data++, value);
}

function zigzag(difference: i32): u32 {
  return (difference << 1) ^ (difference >> 31);
}

function spellOut(vertex: u32): void {
  writeNumber(zigzag(vertex - last));
  last = vertex;
}

function pushVertex(vertex: u32): void {
  newestVertex = (newestVertex - 1) & 15;
  setWord(VERTICES, newestVertex, vertex);
}

function pushEdge(from: u32, to: u32): void {
  newestEdge = (newestEdge - 1) & 15;
  setWord(EDGES, newestEdge * 2, from);
  setWord(EDGES, newestEdge * 2 + 1, to);
}

/** Bit n is set if this vertex was pushed n before the newest. */
function agesOf(vertex: u32): u32 {
  const wanted = i32x4.splat(vertex);
  const low = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(VERTICES), wanted), i32x4.eq(v128.load(VERTICES, 16), wanted));
  const high = i16x8.narrow_i32x4_s(
    i32x4.eq(v128.load(VERTICES, 32), wanted),
    i32x4.eq(v128.load(VERTICES, 48), wanted),
  );
  return (<u32>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)) * 0x10001) >> newestVertex;
}

/** The code of a triangle's third vertex, after a known edge from `a` to `b`. */
function packThird(a: u32, b: u32, c: u32): u32 {
  pushEdge(c, b);
  pushEdge(a, c);
  let code: u32 = 0;
  if (c === next) next++;
  else {
    code = ctz(agesOf(c) & ~1);
    if (code < 13) return code;
    code = c === last - 1 ? 13 : c === last + 1 ? 14 : SPELLED_OUT;
    if (code === SPELLED_OUT) spellOut(c);
    last = c;
  }
  pushVertex(c);
  return code;
}

function codeOf(vertex: u32): u32 {
  if (vertex !== next) return min<u32>(ctz(agesOf(vertex)) + 1, SPELLED_OUT);
  next++;
  return 0;
}

/** The code of a triangle that shares no known edge. */
function packAlone(a: u32, b: u32, c: u32, restarts: bool): u32 {
  const startsNew = a === next;
  if (startsNew) next++;
  const second = codeOf(b);
  const third = codeOf(c);
  const pair = (second << 4) | third;
  let code: u32 = startsNew ? 14 : 15;
  if (startsNew && !restarts && second !== SPELLED_OUT && third !== SPELLED_OUT) {
    code = min<u32>(ctz(i8x16.bitmask(i8x16.eq(v128.load(PAIRS), i8x16.splat(<i8>pair)))), pairCount);
    if (code === pairCount && pairCount < 14) store<u8>(PAIRS + pairCount++, pair);
  }
  if (code >= 14) store<u8>(data++, pair);
  if (!startsNew) spellOut(a);
  if (second === SPELLED_OUT) spellOut(b);
  if (third === SPELLED_OUT) spellOut(c);
  pushVertex(a);
  if (second % SPELLED_OUT === 0) pushVertex(b);
  if (third % SPELLED_OUT === 0) pushVertex(c);
  pushEdge(b, a);
  pushEdge(c, b);
  pushEdge(a, c);
  return 0xf0 | code;
}

function forget(): void {
  memory.fill(VERTICES, 0xff, 64);
  memory.fill(EDGES, 0xff, 128);
  next = 0;
}

/** Returns a triangle's code, and writes any more that it needs to `data`. Its corners may be rotated. */
export function packTriangle(a: u32, b: u32, c: u32): u32 {
  // Another primitive begins. A pair of zeros in `data` says so, and is written for no other reason.
  if (a === 0 && b === 1 && c === 2 && next > 0) {
    forget();
    return packAlone(a, b, c, true);
  }
  for (let age: u32 = 0; age < 15; age++) {
    const from = word(EDGES, ((newestEdge + age) & 15) * 2);
    const to = word(EDGES, ((newestEdge + age) & 15) * 2 + 1);
    if (from === a && to === b) return (age << 4) | packThird(a, b, c);
    if (from === b && to === c) return (age << 4) | packThird(b, c, a);
    if (from === c && to === a) return (age << 4) | packThird(c, a, b);
  }
  if (a !== next && b === next) return packAlone(b, c, a, false);
  return a !== next && c === next ? packAlone(c, a, b, false) : packAlone(a, b, c, false);
}

/** Returns how many bytes it wrote: 17, and at most 17 for each triangle. */
export function packTriangles(from: usize, count: u32, stride: u32, start: usize): u32 {
  forget();
  memory.fill(PAIRS, 0, 16);
  pairCount = 1;
  last = 0;
  data = start + 1 + count / 3;
  store<u8>(start, 0xe1);
  for (let i: u32 = 0, code = start + 1; i < count; i += 3, code++) {
    store<u8>(code, packTriangle(indexAt(from, stride, i), indexAt(from, stride, i + 1), indexAt(from, stride, i + 2)));
  }
  memory.copy(data, PAIRS, 16);
  return <u32>(data + 16 - start);
}

/** Writes each index as its distance from the nearer of two earlier ones. Returns the bytes: 5, and at most 5 each. */
export function packIndices(from: usize, count: u32, stride: u32, start: usize): u32 {
  let first: u32 = 0;
  let second: u32 = 0;
  data = start + 1;
  store<u8>(start, 0xd1);
  for (let i: u32 = 0; i < count; i++) {
    const index = indexAt(from, stride, i);
    const distance = zigzag(index - first);
    // The second is for the jumps, so that the first goes on following its run.
    const jumps = distance >= 64 && (second === 0 || zigzag(index - second) < distance);
    writeNumber(jumps ? (zigzag(index - second) << 1) | 1 : distance << 1);
    if (jumps) second = index;
    else first = index;
  }
  store<u32>(data, 0);
  return <u32>(data + 4 - start);
}
