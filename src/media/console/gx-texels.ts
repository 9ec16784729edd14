import type { Image8 } from '../image/image.ts';
import type { GxFormat } from './formats.ts';
import {
  narrow,
  type PackTexel,
  packRgb444,
  packRgb555,
  packRgb565,
  rowMajorTile,
  storeTexels,
  tileTexels,
} from './texels.ts';

export type GxDirectFormat = Exclude<GxFormat, 'ci4' | 'ci8' | 'cmpr'>;

const intensity: PackTexel = (rgba, at) => ((rgba[at] + rgba[at + 1] + rgba[at + 2] + 1) / 3) | 0;

/** Opaque texels spend their alpha bits on colour. */
const packRgb5a3: PackTexel = (rgba, at) => {
  const alpha = narrow(rgba[at + 3], 3);
  return alpha === 7 ? 0x8000 | packRgb555(rgba, at) : (alpha << 12) | packRgb444(rgba, at);
};

export const GX_TEXELS: Record<GxDirectFormat, { bits: number; pack: PackTexel }> = {
  i4: { bits: 4, pack: (rgba, at) => narrow(intensity(rgba, at), 4) },
  i8: { bits: 8, pack: intensity },
  ia4: { bits: 8, pack: (rgba, at) => (narrow(rgba[at + 3], 4) << 4) | narrow(intensity(rgba, at), 4) },
  ia8: { bits: 16, pack: (rgba, at) => (rgba[at + 3] << 8) | intensity(rgba, at) },
  rgb565: { bits: 16, pack: packRgb565 },
  rgb5a3: { bits: 16, pack: packRgb5a3 },
  rgba8: { bits: 32, pack: (rgba, at) => (rgba[at + 3] << 24) | (rgba[at] << 16) | (rgba[at + 1] << 8) | rgba[at + 2] },
};

/** One level of a GameCube or Wii texture. A tile is one 32-byte cache line, or two for 32-bit texels. */
export function encodeGxTexels(image: Image8, { bits, pack }: { bits: number; pack: PackTexel }): Uint8Array {
  const texels = tileTexels(image, rowMajorTile(bits <= 8 ? 8 : 4, bits === 4 ? 8 : 4), pack);
  if (bits < 32) return storeTexels(texels, bits, true);
  // The first line of a tile has its sixteen (A, R) pairs, and the second its (G, B) pairs.
  const pairs = new Uint32Array(texels.length * 2);
  for (let index = 0; index < texels.length; index++) {
    const at = index + (index & ~15);
    pairs[at] = texels[index] >>> 16;
    pairs[at + 16] = texels[index] & 0xffff;
  }
  return storeTexels(pairs, 16, true);
}
