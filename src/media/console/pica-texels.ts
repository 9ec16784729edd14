import type { Image8 } from '../image/image.ts';
import type { PicaFormat } from './formats.ts';
import {
  narrow,
  type PackTexel,
  packRgb444,
  packRgb555,
  packRgb565,
  storeTexels,
  type Tile,
  tileTexels,
} from './texels.ts';

export type PicaDirectFormat = Exclude<PicaFormat, 'etc1' | 'etc1a4'>;

const everyOtherBit = (value: number) => (value & 1) | ((value >> 1) & 2) | ((value >> 2) & 4);

const MORTON_TILE: Tile = {
  width: 8,
  height: 8,
  xs: Uint8Array.from({ length: 64 }, (_, index) => everyOtherBit(index)),
  ys: Uint8Array.from({ length: 64 }, (_, index) => everyOtherBit(index >> 1)),
};

/** Rec. 709 weights, in 256ths. */
const luma: PackTexel = (rgba, at) => (54 * rgba[at] + 183 * rgba[at + 1] + 19 * rgba[at + 2] + 128) >> 8;
const packRgb8: PackTexel = (rgba, at) => (rgba[at] << 16) | (rgba[at + 1] << 8) | rgba[at + 2];
export const packAlpha4: PackTexel = (rgba, at) => narrow(rgba[at + 3], 4);

const PICA_TEXELS: Record<PicaDirectFormat, { bits: number; pack: PackTexel }> = {
  rgba8: { bits: 32, pack: (rgba, at) => (packRgb8(rgba, at) << 8) | rgba[at + 3] },
  rgb8: { bits: 24, pack: packRgb8 },
  rgba5551: { bits: 16, pack: (rgba, at) => (packRgb555(rgba, at) << 1) | (rgba[at + 3] >> 7) },
  rgb565: { bits: 16, pack: packRgb565 },
  rgba4: { bits: 16, pack: (rgba, at) => (packRgb444(rgba, at) << 4) | packAlpha4(rgba, at) },
  la8: { bits: 16, pack: (rgba, at) => (luma(rgba, at) << 8) | rgba[at + 3] },
  hilo8: { bits: 16, pack: (rgba, at) => (rgba[at] << 8) | rgba[at + 1] },
  l8: { bits: 8, pack: luma },
  a8: { bits: 8, pack: (rgba, at) => rgba[at + 3] },
  la4: { bits: 8, pack: (rgba, at) => (narrow(luma(rgba, at), 4) << 4) | packAlpha4(rgba, at) },
  l4: { bits: 4, pack: (rgba, at) => narrow(luma(rgba, at), 4) },
  a4: { bits: 4, pack: packAlpha4 },
};

/** One level of a 3DS texture, or an icon. Its sides are multiples of 8. */
export function encodePicaTexels(image: Image8, format: PicaDirectFormat): Uint8Array {
  const { bits, pack } = PICA_TEXELS[format];
  return storeTexels(tileTexels(image, MORTON_TILE, pack), bits, false);
}
