import { KilnError } from '../../base/errors.ts';
import { bmpInfo } from './bmp.ts';
import { avifSequence, checkGif, checkTiff, webpChunks } from './containers.ts';
import { formatName, formatOfExtension, type ImageFormat, type ImageInfo } from './formats.ts';
import { jpegInfo } from './jpeg-info.ts';
import { checkSize } from './limits.ts';
import { pngInfo } from './png-info.ts';
import { tgaInfo } from './tga.ts';
import { vipsInfo } from './vips.ts';

const SIGNATURES: [ImageFormat, RegExp][] = [
  ['png', /^\x89PNG\r\n.\n/s],
  ['jpg', /^\xff\xd8\xff/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['avif', /^.{4}ftyp(.{4})*avi[fs]/s],
  ['gif', /^GIF8[79]a/],
  ['tiff', /^(II[*+]\0|MM\0[*+])/],
  ['bmp', /^BM/],
];

function identify(bytes: Uint8Array, extension: string): ImageFormat {
  if (bytes.length === 0) throw new KilnError('the file is empty');
  const start = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1', 0, 40);
  for (const [format, signature] of SIGNATURES) if (signature.test(start)) return format;
  const named = formatOfExtension(extension);
  // These two have no signature.
  if (named === 'tga' || named === 'svg') return named;
  throw new KilnError(
    named ? `the file is not a valid ${formatName(named)}` : 'the file is not in a known image format',
  );
}

async function describeWithVips(bytes: Uint8Array, format: ImageFormat): Promise<ImageInfo> {
  if (format === 'gif') checkGif(bytes);
  if (format === 'tiff') checkTiff(bytes);
  const sequence = format === 'avif' && avifSequence(bytes);
  if (sequence) return sequence;
  const lossy = format === 'avif' || (format === 'webp' && webpChunks(bytes).includes('VP8 '));
  return { ...(await vipsInfo(bytes, format)), lossy };
}

const HEADER_READERS: Partial<Record<ImageFormat, (bytes: Uint8Array) => ImageInfo>> = {
  png: pngInfo,
  jpg: jpegInfo,
  tga: tgaInfo,
  bmp: bmpInfo,
};

/**
 * An image's format and size, with no decoding. It also checks that the file is whole, unless it is a TGA or BMP.
 * `extension` has its dot, and decides only between formats that have no signature.
 */
export async function probeImage(bytes: Uint8Array, extension: string): Promise<ImageInfo> {
  const format = identify(bytes, extension);
  const info = HEADER_READERS[format]?.(bytes) ?? (await describeWithVips(bytes, format));
  if (format !== 'svg') checkSize(info.width, info.height);
  return info;
}
