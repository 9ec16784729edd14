import { bytesOf } from '../../base/bytes.ts';
import { type Image, isImage8 } from './image.ts';
import type { Rows } from './png-deflate.ts';
import { pngKernel, SLACK_BYTES } from './png-kernel.ts';

export const NO_FILTER = 0;
export const PAETH = 4;
export type RowFilter = typeof NO_FILTER | typeof PAETH;

/** Grey, grey and alpha, RGB or RGBA. */
export type Channels = 1 | 2 | 3 | 4;

export type Range = [top: number, bottom: number];

export function rowBytes({ width, data }: Image, channels: Channels): number {
  return 1 + width * channels * data.BYTES_PER_ELEMENT;
}

/** Writes unfiltered rows into the kernel's memory, by way of that at `spare`. */
function writeRows(image: Image, channels: Channels, top: number, bottom: number, to: number, spare: number): void {
  const { width, height, data } = image;
  const { loops, memoryUpTo } = pngKernel();
  const samples = bottom - top === height ? data : data.subarray(top * width * 4, bottom * width * 4);
  memoryUpTo(spare + samples.byteLength).set(isImage8(image) ? samples : bytesOf(samples), spare);
  loops.packRows(spare, to, width, bottom - top, channels, data.BYTES_PER_ELEMENT);
}

function writeFiltered(image: Image, channels: Channels, top: number, bottom: number, to: number, spare: number): void {
  const { loops, memoryUpTo } = pngKernel();
  const stride = rowBytes(image, channels);
  // The spare memory holds the row above `top`, and then the rows.
  const end = spare + stride * (1 + bottom - top);
  memoryUpTo(end).fill(0, spare, spare + stride);
  writeRows(image, channels, Math.max(0, top - 1), bottom, top > 0 ? spare : spare + stride, end + SLACK_BYTES);
  loops.filterRows(spare + stride, to, bottom - top, stride, (stride - 1) / image.width);
}

/** These ranges of rows, one after another, as PNG stores them: each row a filter byte, then its samples. */
export function rowsOf(image: Image, channels: Channels, filter: RowFilter, ranges: Range[]): Rows {
  const stride = rowBytes(image, channels);
  const writeRange = filter === NO_FILTER ? writeRows : writeFiltered;
  return {
    count: ranges.reduce((count, range) => count + range[1] - range[0], 0),
    stride,
    pixelBytes: (stride - 1) / image.width,
    write(to, spare) {
      for (const range of ranges) {
        writeRange(image, channels, range[0], range[1], to, spare);
        to += (range[1] - range[0]) * stride;
      }
    },
  };
}
