import type { ImageFormat } from '../../media/image/formats.ts';
import type { Size } from '../../media/image/image.ts';
import type { CompressedTexture } from './gpu.ts';
import type { GpuSettings } from './gpu-settings.ts';

export interface TextureFile extends Size {
  bytes: Uint8Array;
  /** What goes between the stem and the extension: nothing, `_mip1`, `@0.5x` or `@0.5x_mip1`. */
  suffix: string;
  /** With its dot, in lower case. */
  extension: string;
  scale: number;
  mip: number;
}

export type TextureMeta = Partial<CompressedTexture['meta']> & {
  /** Of the main file. */
  width: number;
  height: number;
  format: ImageFormat | GpuSettings['container'];
  /** The number of levels, the full size included. */
  mips?: number;
  scales?: number[];
  frames?: number;
  premultiplied?: boolean;
};

export interface EncodedTexture {
  /** The main file's. */
  extension: string;
  /** The main file first. Each scale is followed by its mips. */
  files: TextureFile[];
  meta: TextureMeta;
  /** The source's size. */
  original: Size;
}

export interface EmittedTexture extends EncodedTexture {
  /** `name` is the final name, as `context.emit` returns it. */
  files: (TextureFile & { name: string })[];
}

/** One size of a texture. */
export interface Variant extends Size {
  scale: number;
}

export function textureFile(bytes: Uint8Array, extension: string, variant: Variant, mip = 0): TextureFile {
  const { scale, width, height } = variant;
  const suffix = `${scale === 1 ? '' : `@${scale}x`}${mip === 0 ? '' : `_mip${mip}`}`;
  return { bytes, suffix, extension, scale, mip, width: width >> mip || 1, height: height >> mip || 1 };
}
