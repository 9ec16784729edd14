import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';
import { type Image, isImage8, pixelWords } from './image.ts';
import type { Rows } from './png-deflate.ts';

export const NO_FILTER = 0;
export const PAETH = 4;
export type RowFilter = typeof NO_FILTER | typeof PAETH;

/** Grey, grey and alpha, RGB or RGBA. */
export type Channels = 1 | 2 | 3 | 4;

export type Range = [top: number, bottom: number];

interface PaethKernel {
  filterRows(input: number, output: number, count: number, stride: number, pixelBytes: number): void;
}

const VECTOR_BYTES = 16;
const paeth = once(() => loadKernel<PaethKernel>('paeth'));

export function rowBytes({ width, data }: Image, channels: Channels): number {
  return 1 + width * channels * data.BYTES_PER_ELEMENT;
}

/** Writes three bytes a pixel, and one spare byte after the last. */
function packRgb(words: Int32Array, from: number, width: number, rows: DataView, to: number): void {
  for (const end = from + width; from < end; from++, to += 3) rows.setInt32(to, words[from], true);
}

function packSamples({ data, width }: Image, y: number, channels: Channels, rows: Uint8Array, to: number): void {
  const wide = data.BYTES_PER_ELEMENT === 2;
  const step = channels === 2 ? 3 : 1;
  for (let from = y * width * 4, end = from + width * 4; from < end; from += 4) {
    for (let channel = 0; channel < channels; channel++) {
      const sample = data[from + channel * step];
      if (wide) rows[to++] = sample >> 8;
      rows[to++] = sample;
    }
  }
}

/** Fills `rows` with the unfiltered rows from `top` up to `bottom`. It needs one spare byte at the end. */
function writeRows(image: Image, channels: Channels, top: number, bottom: number, rows: Uint8Array): void {
  const { width, data } = image;
  const stride = rowBytes(image, channels);
  const words = isImage8(image) && channels === 3 ? pixelWords(image) : undefined;
  const view = words && new DataView(rows.buffer, rows.byteOffset, rows.length);
  for (let y = top, start = 0; y < bottom; y++, start += stride) {
    rows[start] = NO_FILTER;
    if (words && view) packRgb(words, y * width, width, view, start + 1);
    else if (channels === 4 && isImage8(image)) rows.set(data.subarray(y * width * 4, (y + 1) * width * 4), start + 1);
    else packSamples(image, y, channels, rows, start + 1);
  }
}

function writeFiltered(image: Image, channels: Channels, top: number, bottom: number, rows: Uint8Array): void {
  const stride = rowBytes(image, channels);
  const length = stride * (bottom - top);
  // The kernel's memory holds the row above `top`, then the rows, then the result.
  const output = stride + length + VECTOR_BYTES;
  const memory = new Uint8Array(reserveMemory(paeth(), output + length + VECTOR_BYTES));
  if (top > 0) writeRows(image, channels, top - 1, bottom, memory);
  else writeRows(image, channels, top, bottom, memory.fill(0, 0, stride).subarray(stride));
  paeth().filterRows(stride, output, bottom - top, stride, (stride - 1) / image.width);
  rows.set(memory.subarray(output, output + length));
}

/** These ranges of rows, one after another, as PNG stores them: each row a filter byte, then its samples. */
export function rowsOf(image: Image, channels: Channels, filter: RowFilter, ranges: Range[]): Rows {
  const stride = rowBytes(image, channels);
  const writeRange = filter === NO_FILTER ? writeRows : writeFiltered;
  return {
    count: ranges.reduce((count, range) => count + range[1] - range[0], 0),
    stride,
    pixelBytes: (stride - 1) / image.width,
    write(memory) {
      let at = 0;
      for (const [top, bottom] of ranges) {
        writeRange(image, channels, top, bottom, at > 0 ? memory.subarray(at) : memory);
        at += (bottom - top) * stride;
      }
    },
  };
}
