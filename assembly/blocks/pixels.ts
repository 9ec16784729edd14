// The four blocks being encoded. A lane holds two 16-bit channels, so that one instruction multiplies both and adds
// the products.
import { allInts, Vectors, vectors } from './lanes';
import { tileAt } from './tiles';

export const RED = 0;
export const GREEN = 1;
export const BLUE = 2;
export const ALPHA = 3;

export const redBlue = changetype<Vectors>(memory.data(16 * 16, 16));
export const greenAlpha = changetype<Vectors>(memory.data(16 * 16, 16));

/** Two 16-bit halves from the low halves of two i32 lanes. */
export function pair(low: v128, high: v128): v128 {
  return v128.shuffle<i16>(low, i32x4.shl(high, 16), 0, 9, 2, 11, 4, 13, 6, 15);
}

export function lowHalf(pairs: v128): v128 {
  return v128.and(pairs, allInts(0xffff));
}

export function highHalf(pairs: v128): v128 {
  return i32x4.shr_u(pairs, 16);
}

function setPixel(pixel: i32, rgba: v128): void {
  redBlue.set(pixel, v128.and(rgba, allInts(0x00ff00ff)));
  greenAlpha.set(pixel, i16x8.shr_u(rgba, 8));
}

/** Loads the tiles at four addresses, one into each lane. */
export function loadPixels(a: usize, b: usize, c: usize, d: usize): void {
  for (let pixel = 0; pixel < 16; pixel += 4) {
    const rowA = v128.load(a + pixel * 4);
    const rowB = v128.load(b + pixel * 4);
    const rowC = v128.load(c + pixel * 4);
    const rowD = v128.load(d + pixel * 4);
    const leftAB = v128.shuffle<i32>(rowA, rowB, 0, 4, 1, 5);
    const leftCD = v128.shuffle<i32>(rowC, rowD, 0, 4, 1, 5);
    const rightAB = v128.shuffle<i32>(rowA, rowB, 2, 6, 3, 7);
    const rightCD = v128.shuffle<i32>(rowC, rowD, 2, 6, 3, 7);
    setPixel(pixel, v128.shuffle<i64>(leftAB, leftCD, 0, 2));
    setPixel(pixel + 1, v128.shuffle<i64>(leftAB, leftCD, 1, 3));
    setPixel(pixel + 2, v128.shuffle<i64>(rightAB, rightCD, 0, 2));
    setPixel(pixel + 3, v128.shuffle<i64>(rightAB, rightCD, 1, 3));
  }
}

export function loadTilesFrom(first: i32): void {
  loadPixels(tileAt(first), tileAt(first + 1), tileAt(first + 2), tileAt(first + 3));
}

/** One channel of a pixel, as i32. */
export function channelOf(pixel: i32, channel: i32): v128 {
  return lowHalf(i32x4.shr_u((channel & 1 ? greenAlpha : redBlue).at(pixel), channel & 2 ? 16 : 0));
}

/** Copies one channel of every pixel. */
export function readChannel(channel: i32, into: Vectors): void {
  for (let pixel = 0; pixel < 16; pixel++) into.set(pixel, channelOf(pixel, channel));
}

/** A mask of the lanes in which every pixel is opaque. */
export function opaqueLanes(): v128 {
  let common = greenAlpha.at(0);
  for (let pixel = 1; pixel < 16; pixel++) common = v128.and(common, greenAlpha.at(pixel));
  return i32x4.eq(highHalf(common), allInts(255));
}

// A subset says which pixels a fit is for. The fits are generic, so `Whole` costs nothing.

@unmanaged
export class Whole {
  /** `value` where the pixel is a member, and zero elsewhere. */
  keep(_pixel: i32, value: v128): v128 {
    return value;
  }

  /** `value` where the pixel is a member, and `other` elsewhere. */
  choose(_pixel: i32, value: v128, _other: v128): v128 {
    return value;
  }
}

@unmanaged
export class Part {
  members: Vectors = vectors(16);

  keep(pixel: i32, value: v128): v128 {
    return v128.and(value, this.members.at(pixel));
  }

  choose(pixel: i32, value: v128, other: v128): v128 {
    return v128.bitselect(value, other, this.members.at(pixel));
  }
}

export const whole = new Whole();
