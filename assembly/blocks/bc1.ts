// BC1, which is also BC3's colour: two RGB565 ends and sixteen 2-bit indices. If the first end is the greater number,
// the line has four points. Otherwise it has three, and the fourth index is clear.
import { flatTable } from './flat';
import { all, allInts, laneOf, select, toInt, Vectors } from './lanes';
import { chooseIndices, Endpoint, fitLine, Line, packIndices, roundChannel } from './line';
import { ALPHA, BLUE, channelOf, GREEN, loadTilesFrom, Part, RED, whole } from './pixels';
import { mean } from './spread';
import { encodedAt, storeHalves } from './tiles';

const EVERY_LOW_BIT = 0x55555555;

const line = new Line();
const indices = changetype<Vectors>(memory.data(16 * 16, 16));
const visible = new Part();
const flat5 = flatTable(5, 1.0 / 3);
const flat6 = flatTable(6, 1.0 / 3);

function rgb565(end: Endpoint): v128 {
  return v128.or(v128.or(i32x4.shl(end.code.at(RED), 11), i32x4.shl(end.code.at(GREEN), 5)), end.code.at(BLUE));
}

/** Sets `line`, and returns the packed indices, from 0 at its low end to `top` at its high end. */
function fitColors<Subset>(subset: Subset, top: v128): v128 {
  fitLine(subset, top, false);
  roundChannel(line, RED, 5);
  roundChannel(line, GREEN, 6);
  roundChannel(line, BLUE, 5);
  chooseIndices(subset, line, top, indices);
  return packIndices(indices, 0, 16, 2);
}

/** Writes a lane whose ends round to one colour as its mean, which lies a third of the way between two colours. */
function storeFlat(at: usize, lane: i32): void {
  const red = u32(flat5[laneOf(toInt(mean.at(RED)), lane)]);
  const green = u32(flat6[laneOf(toInt(mean.at(GREEN)), lane)]);
  const blue = u32(flat5[laneOf(toInt(mean.at(BLUE)), lane)]);
  const low = ((red & 255) << 11) | ((green & 255) << 5) | (blue & 255);
  const high = ((red >> 8) << 11) | ((green >> 8) << 5) | (blue >> 8);
  store<u32>(at, max(low, high) | (min(low, high) << 16));
  store<u32>(at + 4, EVERY_LOW_BIT * (low === high ? 0 : low > high ? 2 : 3));
}

function encodeFourPoints(first: i32, half: i32): void {
  const packed = fitColors(whole, all(3));
  const low = rgb565(line.low);
  const high = rgb565(line.high);
  // Along the line from the first end, the format numbers the points 0, 2, 3, 1.
  const fromFirst = v128.xor(packed, i32x4.gt_s(high, low));
  const upperBits = v128.and(i32x4.shr_u(fromFirst, 1), allInts(EVERY_LOW_BIT));
  const between = v128.and(v128.xor(fromFirst, upperBits), allInts(EVERY_LOW_BIT));
  const ends = v128.or(i32x4.max_s(low, high), i32x4.shl(i32x4.min_s(low, high), 16));
  storeHalves(first, half, ends, v128.or(i32x4.shl(between, 1), upperBits));

  for (let lanes = i32x4.bitmask(i32x4.eq(low, high)); lanes; lanes &= lanes - 1) {
    storeFlat(encodedAt(first + ctz(lanes)) + half, ctz(lanes));
  }
}

export function encodeBc1(tiles: i32, half: i32): void {
  for (let first = 0; first < tiles; first += 4) {
    loadTilesFrom(first);
    encodeFourPoints(first, half);
  }
}

/** Encodes the visible pixels on three points, in the lanes that `lanes` has a bit for. */
function encodeThreePoints(first: i32, lanes: i32): void {
  fitColors(visible, all(2));
  const low = rgb565(line.low);
  const high = rgb565(line.high);
  const reversed = i32x4.gt_s(low, high);
  for (let pixel = 0; pixel < 16; pixel++) {
    // Along the line from the first end, the format numbers the points 0, 2, 1.
    const index = select(reversed, i32x4.sub(allInts(2), indices.at(pixel)), indices.at(pixel));
    const code = v128.and(v128.or(i32x4.shl(index, 1), i32x4.shr_u(index, 1)), allInts(3));
    indices.set(pixel, visible.choose(pixel, code, allInts(3)));
  }
  const ends = v128.or(i32x4.min_s(low, high), i32x4.shl(i32x4.max_s(low, high), 16));
  const codes = packIndices(indices, 0, 16, 2);
  for (; lanes; lanes &= lanes - 1) {
    store<u32>(encodedAt(first + ctz(lanes)), laneOf(ends, ctz(lanes)));
    store<u32>(encodedAt(first + ctz(lanes)) + 4, laneOf(codes, ctz(lanes)));
  }
}

export function encodeBc1Cutout(tiles: i32): void {
  for (let first = 0; first < tiles; first += 4) {
    loadTilesFrom(first);
    encodeFourPoints(first, 0);
    let opaque = allInts(-1);
    for (let pixel = 0; pixel < 16; pixel++) {
      visible.members.set(pixel, i32x4.ge_s(channelOf(pixel, ALPHA), allInts(128)));
      opaque = visible.keep(pixel, opaque);
    }
    if (!i32x4.all_true(opaque)) encodeThreePoints(first, i32x4.bitmask(v128.not(opaque)));
  }
}
