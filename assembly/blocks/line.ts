// BC1 and BC7 store a subset's colours as evenly spaced points on a line. This finds the line, and each pixel's point.
import { add, all, allInts, clamp, mul, ratio, sub, toFloat, toInt, Vectors, vectors } from './lanes';
import { ALPHA, BLUE, GREEN, greenAlpha, highHalf, lowHalf, pair, RED, redBlue } from './pixels';
import { axis, findAxis, mean, measureSpread } from './spread';

/** The ends of the best line, from 0 to 255 but not rounded. */
export const idealLow = changetype<Vectors>(memory.data(4 * 16, 16));
export const idealHigh = changetype<Vectors>(memory.data(4 * 16, 16));

/** One end of a line as it is stored. Each has an i32 vector for each channel. */
@unmanaged
export class Endpoint {
  code: Vectors = vectors(4);
  /** What the GPU makes of the code. */
  value: Vectors = vectors(4);
}

@unmanaged
export class Line {
  low: Endpoint = new Endpoint();
  high: Endpoint = new Endpoint();
}

/** The 8-bit value of a code, whose top bits are repeated below it. */
export function expand(code: v128, bits: i32): v128 {
  return v128.or(i32x4.shl(code, 8 - bits), i32x4.shr_u(code, 2 * bits - 8));
}

export function quantize(ideal: v128, bits: i32): v128 {
  return toInt(mul(ideal, all(f32((1 << bits) - 1) / 255)));
}

export function roundChannel(line: Line, channel: i32, bits: i32): void {
  const low = quantize(idealLow.at(channel), bits);
  const high = quantize(idealHigh.at(channel), bits);
  line.low.code.set(channel, low);
  line.high.code.set(channel, high);
  line.low.value.set(channel, expand(low, bits));
  line.high.value.set(channel, expand(high, bits));
}

function project(pixel: i32, directionRB: v128, directionGA: v128): v128 {
  const front = i32x4.dot_i16x8_s(redBlue.at(pixel), directionRB);
  return i32x4.add(front, i32x4.dot_i16x8_s(greenAlpha.at(pixel), directionGA));
}

/** An i32 of 16 bits or fewer, in both halves of its lane. */
function doubled(value: v128): v128 {
  return v128.shuffle<i16>(value, value, 0, 0, 2, 2, 4, 4, 6, 6);
}

const AXIS_SCALE: f32 = 4096;
const positions = changetype<Vectors>(memory.data(16 * 16, 16));

function scaledAxis(channel: i32): v128 {
  return toInt(mul(axis.at(channel), all(AXIS_SCALE)));
}

/**
 * Sets the ideal ends for indices from 0 to `top`. The pixels are first spread over the indices by their positions on
 * the axis; then least squares gives the ends that suit those indices best.
 */
export function fitLine<Subset>(subset: Subset, top: v128, withAlpha: bool): void {
  measureSpread(subset, withAlpha);
  findAxis();
  const axisRB = pair(scaledAxis(RED), scaledAxis(BLUE));
  const axisGA = pair(scaledAxis(GREEN), scaledAxis(ALPHA));
  let least = allInts(1 << 24);
  let most = allInts(-(1 << 24));
  for (let pixel = 0; pixel < 16; pixel++) {
    const position = project(pixel, axisRB, axisGA);
    positions.set(pixel, position);
    least = i32x4.min_s(least, subset.choose(pixel, position, least));
    most = i32x4.max_s(most, subset.choose(pixel, position, most));
  }

  const scale = f32x4.div(top, f32x4.pmax(toFloat(i32x4.sub(most, least)), all(1)));
  let members = allInts(0);
  let sum = members;
  let sumOfSquares = members;
  let weightedRB = members; // 16 × 15 × 255 just fits in 16 bits
  let weightedGA = members;
  for (let pixel = 0; pixel < 16; pixel++) {
    const index = subset.keep(pixel, doubled(toInt(mul(toFloat(i32x4.sub(positions.at(pixel), least)), scale))));
    members = i32x4.add(members, subset.keep(pixel, allInts(1)));
    sum = i16x8.add(sum, index);
    sumOfSquares = i16x8.add(sumOfSquares, i16x8.mul(index, index));
    weightedRB = i16x8.add(weightedRB, i16x8.mul(index, redBlue.at(pixel)));
    weightedGA = i16x8.add(weightedGA, i16x8.mul(index, greenAlpha.at(pixel)));
  }
  const indexSum = toFloat(highHalf(sum));
  const meanIndex = ratio(indexSum, toFloat(members));
  const variance = sub(toFloat(highHalf(sumOfSquares)), mul(indexSum, meanIndex));
  const perVariance = ratio(all(1), variance);
  regress(RED, lowHalf(weightedRB), indexSum, meanIndex, perVariance, top);
  regress(GREEN, lowHalf(weightedGA), indexSum, meanIndex, perVariance, top);
  regress(BLUE, highHalf(weightedRB), indexSum, meanIndex, perVariance, top);
  regress(ALPHA, highHalf(weightedGA), indexSum, meanIndex, perVariance, top);
}

function regress(channel: i32, weighted: v128, indexSum: v128, meanIndex: v128, perVariance: v128, top: v128): void {
  const slope = mul(sub(toFloat(weighted), mul(mean.at(channel), indexSum)), perVariance);
  const low = sub(mean.at(channel), mul(slope, meanIndex));
  idealLow.set(channel, clamp(low, all(0), all(255)));
  idealHigh.set(channel, clamp(add(low, mul(slope, top)), all(0), all(255)));
}

function pairOf(end: Endpoint, channel: i32): v128 {
  return pair(end.value.at(channel), end.value.at(channel + 2));
}

/** Gives each member the index, from 0 to `top`, of the nearest point on the line. */
export function chooseIndices<Subset>(subset: Subset, line: Line, top: v128, indices: Vectors): void {
  const lowRB = pairOf(line.low, RED);
  const lowGA = pairOf(line.low, GREEN);
  const spanRB = i16x8.sub(pairOf(line.high, RED), lowRB);
  const spanGA = i16x8.sub(pairOf(line.high, GREEN), lowGA);
  const start = i32x4.add(i32x4.dot_i16x8_s(lowRB, spanRB), i32x4.dot_i16x8_s(lowGA, spanGA));
  const length = i32x4.add(i32x4.dot_i16x8_s(spanRB, spanRB), i32x4.dot_i16x8_s(spanGA, spanGA));
  const scale = f32x4.div(top, f32x4.pmax(toFloat(length), all(1)));
  for (let pixel = 0; pixel < 16; pixel++) {
    const position = mul(toFloat(i32x4.sub(project(pixel, spanRB, spanGA), start)), scale);
    indices.set(pixel, subset.choose(pixel, toInt(clamp(position, all(0), top)), indices.at(pixel)));
  }
}

/** BC7's weight, out of 64, for an index in each 16-bit half. `step` comes from `weightStep`. */
export function weightOf(index: v128, step: v128): v128 {
  return i16x8.shr_u(i16x8.add(i16x8.mul(index, step), i16x8.splat(32)), 6);
}

export function weightStep(bits: i32): v128 {
  const top = (1 << bits) - 1;
  return i16x8.splat(i16(4096 / top));
}

/** BC7's interpolation, in each 16-bit half. */
export function interpolate(low: v128, span: v128, weight: v128): v128 {
  return i16x8.add(low, i16x8.shr_s(i16x8.add(i16x8.mul(span, weight), i16x8.splat(32)), 6));
}

/** 2 in the lanes where `channel` holds alpha, and 1 elsewhere. A hole or a speck shows more than a wrong shade. */
export function importanceOf(channel: i32, alphaChannels: v128): v128 {
  return i32x4.sub(allInts(1), i32x4.eq(alphaChannels, allInts(channel)));
}

/** The members' weighted squared error, as i32, once a GPU has decoded them as BC7. */
export function lineError<Subset>(subset: Subset, line: Line, bits: i32, indices: Vectors, alphaChannels: v128): v128 {
  const importanceRB = pair(importanceOf(RED, alphaChannels), importanceOf(BLUE, alphaChannels));
  const importanceGA = pair(importanceOf(GREEN, alphaChannels), importanceOf(ALPHA, alphaChannels));
  const lowRB = pairOf(line.low, RED);
  const lowGA = pairOf(line.low, GREEN);
  const spanRB = i16x8.sub(pairOf(line.high, RED), lowRB);
  const spanGA = i16x8.sub(pairOf(line.high, GREEN), lowGA);
  const step = weightStep(bits);
  let error = allInts(0);
  for (let pixel = 0; pixel < 16; pixel++) {
    const weight = weightOf(doubled(indices.at(pixel)), step);
    const offRB = i16x8.mul(i16x8.sub(interpolate(lowRB, spanRB, weight), redBlue.at(pixel)), importanceRB);
    const offGA = i16x8.mul(i16x8.sub(interpolate(lowGA, spanGA, weight), greenAlpha.at(pixel)), importanceGA);
    const squares = i32x4.add(i32x4.dot_i16x8_s(offRB, offRB), i32x4.dot_i16x8_s(offGA, offGA));
    error = i32x4.add(error, subset.keep(pixel, squares));
  }
  return error;
}

/** `count` indices from `first` on, the first in the lowest bits. */
export function packIndices(indices: Vectors, first: i32, count: i32, bits: i32): v128 {
  let packed = allInts(0);
  for (let pixel = first + count - 1; pixel >= first; pixel--) {
    packed = v128.or(i32x4.shl(packed, bits), indices.at(pixel));
  }
  return packed;
}
