/** The file extensions of each format that can be read. The first is the one that Kiln writes. */
export const IMAGE_FORMATS = {
  png: ['.png'],
  jpg: ['.jpg', '.jpeg'],
  webp: ['.webp'],
  avif: ['.avif'],
  gif: ['.gif'],
  svg: ['.svg'],
  tga: ['.tga'],
  bmp: ['.bmp'],
  tiff: ['.tif', '.tiff'],
} satisfies Record<string, string[]>;

export type ImageFormat = keyof typeof IMAGE_FORMATS;
export type WritableFormat = 'png' | 'jpg' | 'webp' | 'avif' | 'bmp';

export const IMAGE_EXTENSIONS = Object.values(IMAGE_FORMATS).flat();

export function formatOfExtension(extension: string): ImageFormat | undefined {
  const lower = extension.toLowerCase();
  return (Object.keys(IMAGE_FORMATS) as ImageFormat[]).find((format) => IMAGE_FORMATS[format].includes(lower));
}

export function formatName(format: ImageFormat): string {
  return format === 'jpg' ? 'JPEG' : format === 'webp' ? 'WebP' : format.toUpperCase();
}

/** What a file's headers say. */
export interface ImageInfo {
  /** Found from the contents, so a JPEG named `.png` is a JPEG. */
  format: ImageFormat;
  /** Of the upright image. */
  width: number;
  height: number;
  depth: 8 | 16;
  /** Frames of an animation, or pages. */
  frames: number;
  /** Its samples are signed or 32-bit, and cannot be decoded. */
  deep?: boolean;
  grey?: boolean;
  /** It is stored turned or mirrored, with a tag that says so. */
  turned?: boolean;
  cmyk?: boolean;
  /** It has a colour profile other than sRGB. */
  profiled?: boolean;
  /** Its coding has already lost detail. */
  lossy?: boolean;
}
