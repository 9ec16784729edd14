// EAC, the alpha of ETC2: a base, a multiplier, one of sixteen tables of eight offsets, and sixteen 3-bit indices.
// Few blocks have alpha that varies, so this takes one block at a time, with a pixel in each byte of a vector.
import { ALPHA } from './pixels';
import { encodedAt, tileAt } from './tiles';

/** Each table's first four offsets. Its other four are their complements: -3 gives 2. */
// biome-ignore format: a table
const OFFSETS = memory.data<i8>([
  -3, -6, -9, -15,   -3, -7, -10, -13,   -2, -5, -8, -13,   -2, -4, -6, -13,
  -3, -6, -8, -12,   -3, -7, -9, -11,    -4, -7, -8, -11,   -3, -5, -8, -11,
  -2, -6, -8, -10,   -2, -5, -8, -10,    -2, -4, -8, -10,   -2, -5, -7, -10,
  -3, -4, -7, -10,   -1, -2, -3, -10,    -4, -6, -8, -9,    -3, -5, -7, -9,
]);
/** The only table with an offset of zero, and that offset's index for all sixteen pixels. */
const FLAT_TABLE = 13;
const FLAT_INDICES: u64 = 0o4444444444444444;

/** The block's alphas and their indices, down the columns. */
const ALPHAS = memory.data(16, 16);
const INDICES = memory.data(16, 16);

function offsetOf(table: i32, index: i32): i32 {
  const offset = i32(load<i8>(OFFSETS + table * 4 + (index & 3)));
  return index < 4 ? offset : ~offset;
}

/** Sets `INDICES`, and returns the squared error. */
function chooseIndices(base: i32, multiplier: i32, table: i32): i32 {
  const alphas = v128.load(ALPHAS);
  let least = i8x16.splat(-1);
  let indices = i8x16.splat(0);
  for (let index = 0; index < 8; index++) {
    const value = i8x16.splat(i8(min(max(base + multiplier * offsetOf(table, index), 0), 255)));
    const distance = v128.or(i8x16.sub_sat_u(alphas, value), i8x16.sub_sat_u(value, alphas));
    indices = v128.bitselect(i8x16.splat(i8(index)), indices, i8x16.lt_u(distance, least));
    least = i8x16.min_u(least, distance);
  }
  v128.store(INDICES, indices);
  const front = i16x8.extend_low_i8x16_u(least);
  const back = i16x8.extend_high_i8x16_u(least);
  const sums = i32x4.add(i32x4.dot_i16x8_s(front, front), i32x4.dot_i16x8_s(back, back));
  const halves = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

function block(base: i32, multiplier: i32, table: i32, indices: u64): u64 {
  return bswap<u64>((u64((base << 8) | (multiplier << 4) | table) << 48) | indices);
}

function encodeTile(tile: i32): u64 {
  let low = 255;
  let high = 0;
  for (let pixel = 0; pixel < 16; pixel++) {
    const alpha = i32(load<u8>(tileAt(tile) + pixel * 4 + ALPHA));
    store<u8>(ALPHAS + (pixel & 3) * 4 + (pixel >> 2), alpha);
    low = min(low, alpha);
    high = max(high, alpha);
  }
  if (low === high) return block(low, 1, FLAT_TABLE, FLAT_INDICES);

  let least = i32.MAX_VALUE;
  let best: u64 = 0;
  for (let table = 0; table < 16; table++) {
    const below = -offsetOf(table, 3);
    const above = offsetOf(table, 7);
    const fitting = max((high - low) / (below + above), 1);
    for (let multiplier = min(fitting, 15); multiplier <= min(fitting + 1, 15); multiplier++) {
      // Clear must stay clear and opaque must stay opaque, so the table has to reach them.
      const lowest = high === 255 ? 255 - above * multiplier : 0;
      const highest = low === 0 ? below * multiplier : 255;
      if (lowest > highest) continue;
      const base = min(max((low + high + multiplier + 1) >> 1, lowest), highest);
      const error = chooseIndices(base, multiplier, table);
      if (error >= least) continue;
      least = error;
      let indices: u64 = 0;
      for (let pixel = 0; pixel < 16; pixel++) indices = (indices << 3) | load<u8>(INDICES + pixel);
      best = block(base, multiplier, table, indices);
    }
  }
  return best;
}

export function encodeEacAlpha(tiles: i32): void {
  for (let tile = 0; tile < tiles; tile++) store<u64>(encodedAt(tile), encodeTile(tile));
}
