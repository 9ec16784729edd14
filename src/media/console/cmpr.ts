import type { Image8 } from '../image/image.ts';
import { widen } from './texels.ts';

const BLOCK_SIZE = 8;
const CLEAR = 3;

/** Red, green and blue of: the high colour, the low one, their two blends in eighths, and their mean. */
const colours = new Int32Array(15);
const [HIGH, LOW, NEAR_HIGH, NEAR_LOW, MEAN] = [0, 3, 6, 9, 12];

function setChannel(channel: number, high: number, low: number): void {
  colours[HIGH + channel] = high;
  colours[LOW + channel] = low;
  colours[NEAR_HIGH + channel] = (5 * high + 3 * low) >> 3;
  colours[NEAR_LOW + channel] = (3 * high + 5 * low) >> 3;
  colours[MEAN + channel] = (high + low) >> 1;
}

/** The squared error of a colour, above two bits that hold its index, so that the least of several names the nearest. */
function score(colour: number, index: number, red: number, green: number, blue: number): number {
  const r = colours[colour] - red;
  const g = colours[colour + 1] - green;
  const b = colours[colour + 2] - blue;
  return ((r * r + g * g + b * b) << 2) | index;
}

/**
 * Picks a block's indices anew, since the console blends in eighths where BC1 uses thirds.
 * The order of the two colours selects the mode: high first gives four colours, and low first three and clear.
 */
function writeBlock(
  image: Image8,
  left: number,
  top: number,
  high: number,
  low: number,
  to: DataView,
  at: number,
): void {
  const { width, height, data } = image;
  setChannel(0, widen(high >> 11, 5), widen(low >> 11, 5));
  setChannel(1, widen((high >> 5) & 63, 6), widen((low >> 5) & 63, 6));
  setChannel(2, widen(high & 31, 5), widen(low & 31, 5));
  let indicesOfThree = 0;
  let indicesOfFour = 0;
  let gainOfFour = 0;
  let hasClear = false;
  for (let pixel = 0; pixel < 16; pixel++) {
    const from = (Math.min(top + (pixel >> 2), height - 1) * width + Math.min(left + (pixel & 3), width - 1)) * 4;
    if (data[from + 3] < 128) {
      hasClear = true;
      indicesOfThree = (indicesOfThree << 2) | CLEAR;
      continue;
    }
    const red = data[from];
    const green = data[from + 1];
    const blue = data[from + 2];
    const end = Math.min(score(HIGH, 0, red, green, blue), score(LOW, 1, red, green, blue));
    const four = Math.min(end, score(NEAR_HIGH, 2, red, green, blue), score(NEAR_LOW, 3, red, green, blue));
    const three = Math.min(end ^ 1, score(MEAN, 2, red, green, blue));
    indicesOfFour = (indicesOfFour << 2) | (four & 3);
    indicesOfThree = (indicesOfThree << 2) | (three & 3);
    gainOfFour += (three >> 2) - (four >> 2);
  }
  const usesFour = !hasClear && gainOfFour > 0;
  to.setUint16(at, usesFour ? high : low);
  to.setUint16(at + 2, usesFour ? low : high);
  to.setInt32(at + 4, usesFour ? indicesOfFour : indicesOfThree);
}

/** One level in the GameCube's and Wii's compressed format, from the image and its BC1 blocks, row by row. */
export function bc1ToCmpr(image: Image8, blocks: Uint8Array): Uint8Array {
  const [columns, rows] = [Math.ceil(image.width / 4), Math.ceil(image.height / 4)];
  const tileColumns = Math.ceil(columns / 2);
  const count = tileColumns * Math.ceil(rows / 2) * 4;
  const source = new DataView(blocks.buffer, blocks.byteOffset, blocks.length);
  const result = new DataView(new ArrayBuffer(count * BLOCK_SIZE));
  for (let block = 0; block < count; block++) {
    // A tile is two blocks by two.
    const column = Math.min(((block >> 2) % tileColumns) * 2 + (block & 1), columns - 1);
    const row = Math.min(Math.floor((block >> 2) / tileColumns) * 2 + ((block >> 1) & 1), rows - 1);
    const from = (row * columns + column) * BLOCK_SIZE;
    const first = source.getUint16(from, true);
    const second = source.getUint16(from + 2, true);
    writeBlock(
      image,
      column * 4,
      row * 4,
      Math.max(first, second),
      Math.min(first, second),
      result,
      block * BLOCK_SIZE,
    );
  }
  return new Uint8Array(result.buffer);
}
