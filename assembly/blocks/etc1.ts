// ETC1. A block is two halves, side by side or one above the other. Each half has a base colour and one of eight
// tables of four brightness offsets, and each pixel picks an offset.
import { add, all, allInts, clamp, mul, select, square, sub, toFloat, Vectors, vectors } from './lanes';
import { expand, quantize } from './line';
import { channelOf, loadTilesFrom } from './pixels';
import { storeHalves } from './tiles';

/** A table's offsets are these two, each with either sign. */
const SMALL = memory.data<f32>([2, 5, 9, 13, 18, 24, 33, 47]);
const LARGE = memory.data<f32>([8, 17, 29, 42, 60, 80, 106, 183]);

/** The pixels of the left, right, upper and lower half. */
// biome-ignore format: a table
const HALVES = memory.data<u8>([
  0, 1, 4, 5, 8, 9, 12, 13,   2, 3, 6, 7, 10, 11, 14, 15,
  0, 1, 2, 3, 4, 5, 6, 7,     8, 9, 10, 11, 12, 13, 14, 15,
]);

/** Three channels and their mean, for each pixel. */
const colors = changetype<Vectors>(memory.data(64 * 16, 16));
const BRIGHTNESS = 3;

@unmanaged
class Half {
  pixels: usize = 0;
  /** The base colour that is wanted, its code and what that decodes to. */
  ideal: Vectors = vectors(3);
  code: Vectors = vectors(3);
  base: Vectors = vectors(3);
  table: v128 = allInts(0);
  /** The half's bits of the block's index word. */
  indices: v128 = allInts(0);

  pixel(member: i32): i32 {
    return load<u8>(this.pixels + member);
  }

  color(member: i32, channel: i32): v128 {
    return colors.at(this.pixel(member) * 4 + channel);
  }
}

const firstHalf = new Half();
const secondHalf = new Half();
const distances = changetype<Vectors>(memory.data(8 * 16, 16));

function brightnessOf(red: v128, green: v128, blue: v128): v128 {
  return mul(add(add(red, green), blue), all(1.0 / 3));
}

function readColors(): void {
  for (let pixel = 0; pixel < 16; pixel++) {
    const at = pixel * 4;
    for (let channel = 0; channel < 3; channel++) colors.set(at + channel, toFloat(channelOf(pixel, channel)));
    colors.set(at + BRIGHTNESS, brightnessOf(colors.at(at), colors.at(at + 1), colors.at(at + 2)));
  }
}

/** Aims a half's base at its mean colour. With `centered`, it is moved to midway between the darkest and lightest. */
function aim(half: Half, pixels: usize, centered: bool): void {
  half.pixels = pixels;
  let darkest = all(255);
  let lightest = all(0);
  for (let member = 0; member < 8; member++) {
    darkest = f32x4.pmin(darkest, half.color(member, BRIGHTNESS));
    lightest = f32x4.pmax(lightest, half.color(member, BRIGHTNESS));
  }
  const shift = centered ? sub(mul(add(darkest, lightest), all(0.5)), meanOf(half, BRIGHTNESS)) : all(0);
  for (let channel = 0; channel < 3; channel++) {
    half.ideal.set(channel, clamp(add(meanOf(half, channel), shift), all(0), all(255)));
  }
}

function meanOf(half: Half, channel: i32): v128 {
  let sum = all(0);
  for (let member = 0; member < 8; member++) sum = add(sum, half.color(member, channel));
  return mul(sum, all(1.0 / 8));
}

function roundBase(half: Half, differential: v128): void {
  for (let channel = 0; channel < 3; channel++) {
    const fine = quantize(half.ideal.at(channel), 5);
    const coarse = quantize(half.ideal.at(channel), 4);
    half.code.set(channel, select(differential, fine, coarse));
    half.base.set(channel, toFloat(select(differential, expand(fine, 5), expand(coarse, 4))));
  }
}

/** Bases have 5 bits a channel if the second can be stored as a 3-bit difference from the first, and otherwise 4. */
function canBeDifferential(): v128 {
  let fits = allInts(-1);
  for (let channel = 0; channel < 3; channel++) {
    const difference = i32x4.sub(quantize(secondHalf.ideal.at(channel), 5), quantize(firstHalf.ideal.at(channel), 5));
    fits = v128.and(fits, i32x4.lt_u(i32x4.add(difference, allInts(4)), allInts(8)));
  }
  return fits;
}

/** Chooses a half's table and indices, and returns its squared error. It also aims the base at what would suit them. */
function chooseOffsets(half: Half): v128 {
  const brightness = brightnessOf(half.base.at(0), half.base.at(1), half.base.at(2));
  for (let member = 0; member < 8; member++) {
    distances.set(member, f32x4.abs(sub(half.color(member, BRIGHTNESS), brightness)));
  }
  let least = all(f32.MAX_VALUE);
  let small = all(0);
  let large = all(0);
  for (let table = 0; table < 8; table++) {
    const trySmall = v128.load32_splat(SMALL + table * 4);
    const tryLarge = v128.load32_splat(LARGE + table * 4);
    let error = all(0);
    for (let member = 0; member < 8; member++) {
      const distance = distances.at(member);
      error = add(error, f32x4.pmin(square(sub(distance, trySmall)), square(sub(distance, tryLarge))));
    }
    const better = f32x4.lt(error, least);
    least = f32x4.pmin(least, error);
    small = select(better, trySmall, small);
    large = select(better, tryLarge, large);
    half.table = select(better, allInts(table), half.table);
  }

  let error = all(0);
  let indices = allInts(0);
  for (let channel = 0; channel < 3; channel++) half.ideal.set(channel, half.base.at(channel));
  for (let member = 0; member < 8; member++) {
    const isLarge = f32x4.gt(distances.at(member), mul(add(small, large), all(0.5)));
    const isDarker = f32x4.lt(half.color(member, BRIGHTNESS), brightness);
    const size = select(isLarge, large, small);
    const offset = select(isDarker, f32x4.neg(size), size);
    for (let channel = 0; channel < 3; channel++) {
      const miss = sub(half.color(member, channel), clamp(add(half.base.at(channel), offset), all(0), all(255)));
      error = add(error, square(miss));
      half.ideal.set(channel, add(half.ideal.at(channel), mul(miss, all(1.0 / 8))));
    }
    // Pixels are numbered down the columns. Sizes fill the word's low half, and signs its high half.
    const pixel = half.pixel(member);
    const bits = v128.or(v128.and(isLarge, allInts(1)), v128.and(isDarker, allInts(0x10000)));
    indices = v128.or(indices, i32x4.shl(bits, (pixel & 3) * 4 + (pixel >> 2)));
  }
  for (let channel = 0; channel < 3; channel++)
    half.ideal.set(channel, clamp(half.ideal.at(channel), all(0), all(255)));
  half.indices = indices;
  return error;
}

/** The block's first word, with its first byte lowest. */
function header(differential: v128, stacked: i32): v128 {
  const tables = v128.or(i32x4.shl(firstHalf.table, 5), i32x4.shl(secondHalf.table, 2));
  let word = v128.or(tables, v128.or(v128.and(differential, allInts(2)), allInts(stacked)));
  for (let channel = 2; channel >= 0; channel--) {
    const first = firstHalf.code.at(channel);
    const second = secondHalf.code.at(channel);
    const withDifference = v128.or(i32x4.shl(first, 3), v128.and(i32x4.sub(second, first), allInts(7)));
    word = v128.or(i32x4.shl(word, 8), select(differential, withDifference, v128.or(i32x4.shl(first, 4), second)));
  }
  return word;
}

export function encodeEtc1(tiles: i32, blockHalf: i32): void {
  for (let first = 0; first < tiles; first += 4) {
    loadTilesFrom(first);
    readColors();
    let least = all(f32.MAX_VALUE);
    let bestHeader = allInts(0);
    let bestIndices = allInts(0);
    for (let attempt = 0; attempt < 4; attempt++) {
      const stacked = attempt & 1;
      aim(firstHalf, HALVES + stacked * 16, attempt >= 2);
      aim(secondHalf, HALVES + stacked * 16 + 8, attempt >= 2);
      for (let round = 0; round < 2; round++) {
        const differential = canBeDifferential();
        roundBase(firstHalf, differential);
        roundBase(secondHalf, differential);
        const error = add(chooseOffsets(firstHalf), chooseOffsets(secondHalf));
        const better = f32x4.lt(error, least);
        least = f32x4.pmin(least, error);
        bestHeader = select(better, header(differential, stacked), bestHeader);
        bestIndices = select(better, v128.or(firstHalf.indices, secondHalf.indices), bestIndices);
      }
    }
    const bigEndian = i8x16.shuffle(bestIndices, bestIndices, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    storeHalves(first, blockHalf, bestHeader, bigEndian);
  }
}
