// The loops that every vertex passes through. A build is over before a JavaScript engine has optimised them.
import { float, hashBytes, indexAt, setWord, word } from './mesh/words';

// Wasm is optimised between calls, never during one. The functions that handle one plane, triangle or track are exported
// only to keep them functions of their own, so that a large first model speeds up part of the way through.
export { packAttributes, packPlane } from './mesh/attribute-codec';
export { foldQuaternions, foldVectors, splitExponent } from './mesh/filters';
export { packIndices, packTriangle, packTriangles } from './mesh/index-codec';
export { openTrack, reduceKeys, strayOf } from './mesh/keys';
export { drawTriangle, orderStrips } from './mesh/strips';
export { findMoved, reduceTrack, reduceTracks } from './mesh/tracks';
export { hashBytes } from './mesh/words';

/** Memory from here on is the caller's. */
export const free: usize = __heap_base;

/** Copies `count` rows of `size` bytes between two layouts. With `order`, row i is read from row `order[i]`. */
export function copyRows(
  from: usize,
  fromStride: u32,
  to: usize,
  toStride: u32,
  size: u32,
  count: u32,
  order: usize,
): void {
  for (let row: u32 = 0; row < count; row++, to += toStride) {
    const source = from + <usize>(order ? word(order, row) : row) * fromStride;
    let at: u32 = 0;
    for (; at + 4 <= size; at += 4) store<u32>(to + at, load<u32>(source + at));
    for (; at < size; at++) store<u8>(to + at, load<u8>(source + at));
  }
}

/** For each row of `width` words, writes the number of the first equal row. `table` is `mask + 1` words of zeros. */
export function findEqualRows(rows: usize, width: u32, count: u32, table: usize, mask: u32, first: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = row * width;
    let slot = hashBytes(rows + (start << 2), width << 2) & mask;
    for (let probe: u32 = 1; word(table, slot) !== 0; probe++) {
      const other = (word(table, slot) - 1) * width;
      let same: u32 = 0;
      while (same < width && word(rows, start + same) === word(rows, other + same)) same++;
      if (same === width) break;
      slot = (slot + probe) & mask;
    }
    if (word(table, slot) === 0) setWord(table, slot, row + 1);
    setWord(first, row, word(table, slot) - 1);
  }
}

/** Numbers vertices by first use, in place. `table` is a zero word per vertex. Returns how many `order` lists. */
export function renumber(indices: usize, count: u32, table: usize, order: usize): u32 {
  let used: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const vertex = word(indices, i);
    if (word(table, vertex) === 0) {
      setWord(order, used++, vertex);
      setWord(table, vertex, used);
    }
    setWord(indices, i, word(table, vertex) - 1);
  }
  return used;
}

/** Sets `inverse[table[i]]` to i, where that lies below `limit`. */
export function invertTable(table: usize, count: u32, inverse: usize, limit: u32): void {
  for (let i: u32 = 0; i < count; i++) if (word(table, i) < limit) setWord(inverse, word(table, i), i);
}

/** Of `count` unsigned integers of `size` bytes. */
export function largestIndex(indices: usize, count: u32, size: u32): f64 {
  let largest: u32 = 0;
  for (let i: u32 = 0; i < count; i++) largest = max(largest, indexAt(indices, size, i));
  return <f64>largest;
}

/** Writes the least of each of `width` components, then the greatest of each. */
export function findRange(floats: usize, count: u32, width: u32, range: usize): void {
  for (let component: u32 = 0; component < width; component++) {
    let least: f32 = count > 0 ? float(floats, component) : 0;
    let greatest = least;
    for (let i = component; i < count; i += width) {
      const value = float(floats, i);
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    store<f32>(range + (component << 2), least);
    store<f32>(range + ((width + component) << 2), greatest);
  }
}

/** Rounds floats to multiples of `step`, in place. Fails if one is `limit` steps or more from zero. */
export function snap(floats: usize, count: u32, step: f32, limit: f32): bool {
  const scale: f32 = 1 / step;
  for (let i: u32 = 0; i < count; i++) {
    const steps = nearest<f32>(float(floats, i) * scale);
    if (!(abs<f32>(steps) < limit)) return false;
    store<f32>(floats + ((<usize>i) << 2), steps * step + 0);
  }
  return true;
}

/** Writes floats as normalised 16-bit integers. Fails if one is not between 0 and 1. */
export function toFractions(floats: usize, count: u32, to: usize): bool {
  for (let i: u32 = 0; i < count; i++) {
    const value = <f64>float(floats, i);
    if (!(value >= 0 && value <= 1)) return false;
    store<u16>(to + (i << 1), <u16>(value * 0xffff + 0.5));
  }
  return true;
}

/** Turns normalised integers, which are held as floats, into their values. `one` stands for 1. */
export function fromFractions(floats: usize, count: u32, one: f64): void {
  for (let i: u32 = 0; i < count; i++) store<f32>(floats + (i << 2), <f32>max<f64>(float(floats, i) / one, -1));
}

/** Writes each four weights as bytes that add up to 255, and zeroes the 16-bit joints left with no weight. */
export function quantizeWeights(floats: usize, count: u32, weights: usize, joints: usize): void {
  for (let at: u32 = 0; at < count; at += 4) {
    const sum = float(floats, at) + float(floats, at + 1) + float(floats, at + 2) + float(floats, at + 3);
    let left = 255;
    let heaviest = at;
    for (let i = at; i < at + 4; i++) {
      const weight = <u8>((float(floats, i) * 255) / sum + 0.5);
      store<u8>(weights + i, weight);
      left -= weight;
      if (weight > load<u8>(weights + heaviest)) heaviest = i;
    }
    store<u8>(weights + heaviest, load<u8>(weights + heaviest) + left);
    for (let i = at; i < at + 4; i++) if (load<u8>(weights + i) === 0) store<u16>(joints + (i << 1), 0);
  }
}

/** Adds to `posed` each position as its four joints move it. Joint numbers are floats too. */
export function addSkinned(
  posed: usize,
  positions: usize,
  joints: usize,
  weights: usize,
  count: u32,
  matrices: usize,
  jointCount: u32,
): void {
  for (let influence: u32 = 0; influence < count * 4; influence++) {
    const weight = float(weights, influence);
    const joint = <u32>float(joints, influence);
    if (weight === 0 || joint >= jointCount) continue;
    const at = (influence >> 2) * 3;
    for (let axis: u32 = 0; axis < 3; axis++) {
      const row = joint * 16 + axis;
      let moved = float(matrices, row + 12);
      for (let from: u32 = 0; from < 3; from++) moved += float(matrices, row + from * 4) * float(positions, at + from);
      store<f32>(posed + ((<usize>(at + axis)) << 2), float(posed, at + axis) + weight * moved);
    }
  }
}
