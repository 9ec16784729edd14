import type { Size } from '../image/image.ts';

/** The longest side that GPUs take. */
export const MAX_SIDE = 16384;

/** In Vulkan's order, which its format numbers follow. */
export const ASTC_BLOCK_SIZES = [
  '4x4',
  '5x4',
  '5x5',
  '6x5',
  '6x6',
  '8x5',
  '8x6',
  '8x8',
  '10x5',
  '10x6',
  '10x8',
  '10x10',
  '12x10',
  '12x12',
] as const;

export type AstcBlockSize = (typeof ASTC_BLOCK_SIZES)[number];
export type AstcFormat = `astc-${AstcBlockSize}`;

/** `bc1a` is BC1 with cut-out alpha. `etc1` is also valid ETC2 RGB, and `etc2` is ETC2 RGBA. */
export type NativeFormat = 'bc1' | 'bc1a' | 'bc3' | 'bc4' | 'bc5' | 'bc7' | 'etc1' | 'etc2';

/** Formats whose blocks are independent, so that an image can be encoded in strips. */
export type BlockFormat = NativeFormat | AstcFormat | 'uastc';
/** `rgba8` is not compressed. It serves cube maps and arrays, which no plain image file can hold. */
export type GpuFormat = BlockFormat | 'etc1s' | 'rgba8';

export interface Block extends Size {
  bytes: number;
}

/** Encoded images, ready for a container. */
export interface EncodedTexture extends Size {
  format: GpuFormat;
  shape: TextureShape;
  srgb: boolean;
  alpha: boolean;
  /** Largest level first. Each level has one image per layer or face. */
  levels: Uint8Array[][];
  /** ETC1S only: the codebooks and slice table that all images share. */
  globalData?: Uint8Array;
}

/** A cube has six layers: +X, -X, +Y, -Y, +Z, -Z. */
export type TextureShape = '2d' | 'cube' | 'array';

export function isAstc(format: GpuFormat): format is AstcFormat {
  return format.startsWith('astc-');
}

/** The position of an ASTC format in `ASTC_BLOCK_SIZES`. */
export function astcIndex(format: AstcFormat): number {
  return ASTC_BLOCK_SIZES.findIndex((size) => format === `astc-${size}`);
}

export function blockOf(format: GpuFormat): Block {
  if (format === 'rgba8') return { width: 1, height: 1, bytes: 4 };
  if (isAstc(format)) {
    const [width, height] = ASTC_BLOCK_SIZES[astcIndex(format)].split('x').map(Number);
    return { width, height, bytes: 16 };
  }
  return { width: 4, height: 4, bytes: ['bc1', 'bc1a', 'bc4', 'etc1', 'etc1s'].includes(format) ? 8 : 16 };
}

/** The bytes that one image takes as blocks. */
export function encodedSize({ width, height }: Size, format: GpuFormat): number {
  const block = blockOf(format);
  return Math.ceil(width / block.width) * Math.ceil(height / block.height) * block.bytes;
}

export function levelSize({ width, height }: Size, level: number): Size {
  return { width: Math.max(1, width >> level), height: Math.max(1, height >> level) };
}
