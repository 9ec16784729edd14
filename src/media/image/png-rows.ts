import { type Image, isImage8, pixelWords } from './image.ts';

export const NO_FILTER = 0;
export const PAETH = 4;
export type RowFilter = typeof NO_FILTER | typeof PAETH;

/** Grey, grey and alpha, RGB or RGBA. */
export type Channels = 1 | 2 | 3 | 4;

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

/** Replaces each byte of a row by its difference from the Paeth prediction. The row above must be unfiltered. */
function filterRow(rows: Uint8Array, start: number, stride: number, pixelBytes: number): void {
  const end = start + stride;
  for (let first = start + 1; first <= start + pixelBytes; first++) {
    let left = 0;
    let corner = 0;
    for (let at = first; at < end; at += pixelBytes) {
      const up = rows[at - stride];
      const value = rows[at];
      // Masks in place of branches, which a noisy texture would mispredict at every byte.
      const leftIsLow = (left - up) >> 31;
      const low = (left & leftIsLow) | (up & ~leftIsLow);
      const high = left + up - low;
      const threshold = 3 * corner - left - up;
      const aboveLow = (low - threshold) >> 31;
      const belowHigh = (threshold - high) >> 31;
      const inner = (corner & aboveLow) | (high & ~aboveLow);
      rows[at] = value - ((inner & belowHigh) | (low & ~belowHigh));
      left = value;
      corner = up;
    }
  }
}

/** The rows from `top` up to `bottom` as PNG stores them: each a filter byte, then its samples. */
export function packRows(image: Image, channels: Channels, filter: RowFilter, top: number, bottom: number): Uint8Array {
  const { width, data } = image;
  const stride = rowBytes(image, channels);
  const length = stride * (1 + bottom - top);
  // The first row here is the one above `top`, which only the filter reads.
  const rows = Buffer.allocUnsafe(length + 1).fill(0, 0, stride);
  const words = isImage8(image) && channels === 3 ? pixelWords(image) : undefined;
  const view = words && new DataView(rows.buffer, rows.byteOffset, rows.length);
  for (let y = filter === PAETH ? Math.max(0, top - 1) : top; y < bottom; y++) {
    const start = (1 + y - top) * stride;
    rows[start] = filter;
    if (words && view) packRgb(words, y * width, width, view, start + 1);
    else if (channels === 4 && isImage8(image)) rows.set(data.subarray(y * width * 4, (y + 1) * width * 4), start + 1);
    else packSamples(image, y, channels, rows, start + 1);
  }
  if (filter === PAETH) {
    for (let start = length - stride; start > 0; start -= stride) filterRow(rows, start, stride, (stride - 1) / width);
  }
  return rows.subarray(stride, length);
}
