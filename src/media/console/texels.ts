import type { Image8 } from '../image/image.ts';

/** Turns the RGBA pixel at byte `at` into a texel's bits. */
export type PackTexel = (rgba: Uint8Array, at: number) => number;

export function isGrey({ data }: Image8): boolean {
  for (let at = 0; at < data.length; at += 4) if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) return false;
  return true;
}

/** The nearest `bits`-bit value to an 8-bit one. */
export function narrow(value: number, bits: number): number {
  return ((value * ((1 << bits) - 1) + 127) / 255) | 0;
}

/** Widens to 8 bits as the hardware does, by repeating the top bits. For 4 bits or more. */
export function widen(value: number, bits: number): number {
  return (value << (8 - bits)) | (value >> (2 * bits - 8));
}

export const packRgb565: PackTexel = (rgba, at) =>
  (narrow(rgba[at], 5) << 11) | (narrow(rgba[at + 1], 6) << 5) | narrow(rgba[at + 2], 5);

export const packRgb555: PackTexel = (rgba, at) =>
  (narrow(rgba[at], 5) << 10) | (narrow(rgba[at + 1], 5) << 5) | narrow(rgba[at + 2], 5);

export const packRgb444: PackTexel = (rgba, at) =>
  (narrow(rgba[at], 4) << 8) | (narrow(rgba[at + 1], 4) << 4) | narrow(rgba[at + 2], 4);

/** A tile's size, and the x and y of its texels in the order they are stored. */
export interface Tile {
  width: number;
  height: number;
  xs: Uint8Array;
  ys: Uint8Array;
}

export function rowMajorTile(width: number, height: number): Tile {
  const indices = Uint8Array.from({ length: width * height }, (_, index) => index);
  return { width, height, xs: indices.map((index) => index % width), ys: indices.map((index) => index / width) };
}

/** Every texel in storage order: tiles left to right, then top to bottom. A tile that overhangs repeats the edge. */
export function tileTexels({ width, height, data }: Image8, tile: Tile, pack: PackTexel): Uint32Array {
  const { xs, ys } = tile;
  const texels = new Uint32Array(Math.ceil(width / tile.width) * Math.ceil(height / tile.height) * xs.length);
  let next = 0;
  for (let top = 0; top < height; top += tile.height) {
    for (let left = 0; left < width; left += tile.width) {
      for (let index = 0; index < xs.length; index++) {
        const x = Math.min(left + xs[index], width - 1);
        const y = Math.min(top + ys[index], height - 1);
        texels[next++] = pack(data, (y * width + x) * 4);
      }
    }
  }
  return texels;
}

/** Lays texels out as bytes. With 4 bits each, big-endian puts the first of a pair in the high nibble. */
export function storeTexels(texels: Uint32Array, bits: number, bigEndian: boolean): Uint8Array {
  const bytes = new Uint8Array((texels.length * bits) / 8);
  if (bits === 4) {
    const high = bigEndian ? 0 : 1;
    for (let at = 0; at < bytes.length; at++) bytes[at] = (texels[2 * at + high] << 4) | texels[2 * at + 1 - high];
    return bytes;
  }
  const size = bits / 8;
  for (let byte = 0; byte < size; byte++) {
    const shift = 8 * (bigEndian ? size - 1 - byte : byte);
    for (let index = 0; index < texels.length; index++) bytes[index * size + byte] = texels[index] >>> shift;
  }
  return bytes;
}
