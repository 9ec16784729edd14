// Each function here encodes the loaded pixels in one kind of BC7 mode, leaves the blocks ready for `storeBlock`, and
// returns their squared errors as i32.
import { beginBlocks, endBlocks, Mode, orient, Parity, put, putEndpoints, putFirstIndices } from './bc7-block';
import { roundWithParity } from './bc7-endpoints';
import { anchorOf, maskOf } from './bc7-partitions';
import { all, allInts, select, Vectors } from './lanes';
import {
  chooseIndices,
  fitLine,
  importanceOf,
  interpolate,
  Line,
  lineError,
  roundChannel,
  weightOf,
  weightStep,
} from './line';
import { ALPHA, BLUE, GREEN, greenAlpha, highHalf, lowHalf, Part, pair, RED, redBlue, whole } from './pixels';
import { chooseRampIndices, fitRamp, samples } from './ramp';

export const MODE_1 = new Mode(1, 6, 0, Parity.PerLine, 3);
export const MODE_4 = new Mode(4, 5, 6, Parity.None, 2);
export const MODE_5 = new Mode(5, 7, 8, Parity.None, 2);
export const MODE_6 = new Mode(6, 7, 7, Parity.PerEndpoint, 4);
export const MODE_7 = new Mode(7, 5, 5, Parity.PerEndpoint, 2);

const firstLine = new Line();
const secondLine = new Line();
const firstPart = new Part();
const secondPart = new Part();
const indices = changetype<Vectors>(memory.data(16 * 16, 16));
const rampIndices = changetype<Vectors>(memory.data(16 * 16, 16));

function topIndex(bits: i32): v128 {
  return all(f32((1 << bits) - 1));
}

function encodeSubset<Subset>(subset: Subset, line: Line, mode: Mode, withAlpha: bool): v128 {
  fitLine(subset, topIndex(mode.indexBits), withAlpha);
  roundWithParity(line, mode);
  chooseIndices(subset, line, topIndex(mode.indexBits), indices);
  return lineError(subset, line, mode.indexBits, indices, allInts(ALPHA));
}

/** Mode 6: one line through RGBA, with sixteen points. */
export function encodeOneLine(withAlpha: bool): v128 {
  const error = encodeSubset(whole, firstLine, MODE_6, withAlpha);
  orient(whole, firstLine, 0, 4, indices, 4, indices.at(0));
  beginBlocks(MODE_6);
  putEndpoints(MODE_6, firstLine, null);
  endBlocks(indices, 4);
  return error;
}

/** After `encodeOneLine`: a bit for each pixel that says which half of the line it is on. */
export function divisionOfLine(): v128 {
  let division = allInts(0);
  for (let pixel = 15; pixel >= 0; pixel--) {
    division = v128.or(i32x4.shl(division, 1), i32x4.shr_u(indices.at(pixel), 3));
  }
  return division;
}

/** Modes 1 and 7: a line for each side of a partition. */
export function encodeTwoLines(mode: Mode, partitions: v128): v128 {
  const p0 = i32x4.extract_lane(partitions, 0);
  const p1 = i32x4.extract_lane(partitions, 1);
  const p2 = i32x4.extract_lane(partitions, 2);
  const p3 = i32x4.extract_lane(partitions, 3);
  const masks = i32x4(maskOf(p0), maskOf(p1), maskOf(p2), maskOf(p3));
  for (let pixel = 0; pixel < 16; pixel++) {
    const second = i32x4.shr_s(i32x4.shl(masks, 31 - pixel), 31);
    firstPart.members.set(pixel, v128.not(second));
    secondPart.members.set(pixel, second);
  }
  const firstError = encodeSubset(firstPart, firstLine, mode, mode.alphaBits > 0);
  const secondError = encodeSubset(secondPart, secondLine, mode, mode.alphaBits > 0);

  const anchorIndex = i32x4(
    indices.lane(anchorOf(p0), 0),
    indices.lane(anchorOf(p1), 1),
    indices.lane(anchorOf(p2), 2),
    indices.lane(anchorOf(p3), 3),
  );
  orient(firstPart, firstLine, 0, 4, indices, mode.indexBits, indices.at(0));
  orient(secondPart, secondLine, 0, 4, indices, mode.indexBits, anchorIndex);
  beginBlocks(mode);
  put(partitions, 6);
  putEndpoints(mode, firstLine, secondLine);
  endBlocks(indices, mode.indexBits);
  return i32x4.add(firstError, secondError);
}

/** Moves each lane's channel into `samples` and puts alpha in its place. Alpha itself becomes zero. */
function setChannelApart(channels: v128): void {
  const isRed = i32x4.eq(channels, allInts(RED));
  const isGreen = i32x4.eq(channels, allInts(GREEN));
  const isBlue = i32x4.eq(channels, allInts(BLUE));
  for (let pixel = 0; pixel < 16; pixel++) {
    const red = lowHalf(redBlue.at(pixel));
    const blue = highHalf(redBlue.at(pixel));
    const green = lowHalf(greenAlpha.at(pixel));
    const alpha = highHalf(greenAlpha.at(pixel));
    samples.set(pixel, select(isRed, red, select(isGreen, green, select(isBlue, blue, alpha))));
    redBlue.set(pixel, pair(select(isRed, alpha, red), select(isBlue, alpha, blue)));
    greenAlpha.set(pixel, select(isGreen, alpha, green));
  }
}

function rampError(line: Line, bits: i32): v128 {
  const low = line.low.value.at(ALPHA);
  const span = i16x8.sub(line.high.value.at(ALPHA), low);
  const step = weightStep(bits);
  let error = allInts(0);
  for (let pixel = 0; pixel < 16; pixel++) {
    const off = i16x8.sub(interpolate(low, span, weightOf(rampIndices.at(pixel), step)), samples.at(pixel));
    error = i32x4.add(error, i32x4.dot_i16x8_s(off, off));
  }
  return error;
}

/** Modes 4 and 5: a line for three channels, and a ramp with indices of its own for the one in `channels`. */
export function encodeLineAndRamp(mode: Mode, lineBits: i32, rampBits: i32, channels: v128): v128 {
  const line = firstLine;
  setChannelApart(channels);
  fitLine(whole, topIndex(lineBits), false);
  for (let channel = 0; channel < 4; channel++) roundChannel(line, channel, mode.colorBits);
  chooseIndices(whole, line, topIndex(lineBits), indices);
  const colorError = lineError(whole, line, lineBits, indices, channels);

  fitRamp(topIndex(rampBits));
  roundChannel(line, ALPHA, mode.alphaBits);
  chooseRampIndices(line, topIndex(rampBits), rampIndices);
  const importance = importanceOf(ALPHA, channels);
  const error = i32x4.add(colorError, i32x4.mul(rampError(line, rampBits), i32x4.mul(importance, importance)));

  orient(whole, line, 0, 3, indices, lineBits, indices.at(0));
  orient(whole, line, 3, 4, rampIndices, rampBits, rampIndices.at(0));
  const lineIsFiner = lineBits > rampBits;
  beginBlocks(mode);
  put(v128.and(i32x4.add(channels, allInts(1)), allInts(3)), 2); // the rotation: 0 for alpha, 1 to 3 for R, G and B
  if (mode === MODE_4) put(allInts(i32(lineIsFiner)), 1);
  putEndpoints(mode, line, null);
  putFirstIndices(lineIsFiner ? rampIndices : indices);
  endBlocks(lineIsFiner ? indices : rampIndices, max(lineBits, rampBits));
  return error;
}
