import type { Image8 } from '../image/image.ts';
import { widen } from './texels.ts';

const BLOCK_SIZE = 8;
const CLEAR = 3;

/** Four RGB colours, and a block's sixteen RGBA pixels. Reused for every block. */
const colours = new Int32Array(12);
const pixels = new Uint8Array(64);
/** What `chooseIndices` picked: two bits a pixel, the first pixel highest. */
let indices = 0;

/** The console blends in eighths where BC1 uses thirds, so BC1's own indices would not be the nearest. */
function chooseIndices(first: number, second: number): number {
  const hasFour = first > second;
  for (let channel = 0; channel < 3; channel++) {
    const bits = channel === 1 ? 6 : 5;
    const shift = channel === 0 ? 11 : channel === 1 ? 5 : 0;
    const a = widen((first >> shift) & ((1 << bits) - 1), bits);
    const b = widen((second >> shift) & ((1 << bits) - 1), bits);
    colours[channel] = a;
    colours[3 + channel] = b;
    colours[6 + channel] = hasFour ? (5 * a + 3 * b) >> 3 : (a + b) >> 1;
    colours[9 + channel] = (3 * a + 5 * b) >> 3;
  }
  let total = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    let nearest = CLEAR;
    if (pixels[at + 3] >= 128) {
      let least = 1 << 30;
      for (let index = 0; index < (hasFour ? 4 : 3); index++) {
        const red = colours[index * 3] - pixels[at];
        const green = colours[index * 3 + 1] - pixels[at + 1];
        const blue = colours[index * 3 + 2] - pixels[at + 2];
        const error = red * red + green * green + blue * blue;
        if (error >= least) continue;
        least = error;
        nearest = index;
      }
      total += least;
    }
    indices = (indices << 2) | nearest;
  }
  return total;
}

/** Returns whether any of the block's pixels is clear. */
function loadBlock({ width, height, data }: Image8, left: number, top: number): boolean {
  let hasClear = false;
  for (let pixel = 0; pixel < 16; pixel++) {
    const from = (Math.min(top + (pixel >> 2), height - 1) * width + Math.min(left + (pixel & 3), width - 1)) * 4;
    for (let channel = 0; channel < 4; channel++) pixels[pixel * 4 + channel] = data[from + channel];
    hasClear ||= data[from + 3] < 128;
  }
  return hasClear;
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
    const low = Math.min(source.getUint16(from, true), source.getUint16(from + 2, true));
    const high = Math.max(source.getUint16(from, true), source.getUint16(from + 2, true));

    // The order of the two colours selects the mode: low first gives three colours and clear, high first four.
    const hasClear = loadBlock(image, column * 4, row * 4);
    const errorOfThree = chooseIndices(low, high);
    const indicesOfThree = indices;
    const usesFour = !hasClear && chooseIndices(high, low) < errorOfThree;
    result.setUint16(block * BLOCK_SIZE, usesFour ? high : low);
    result.setUint16(block * BLOCK_SIZE + 2, usesFour ? low : high);
    result.setInt32(block * BLOCK_SIZE + 4, usesFour ? indices : indicesOfThree);
  }
  return new Uint8Array(result.buffer);
}
