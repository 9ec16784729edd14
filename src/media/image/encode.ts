import { KilnError } from '../../base/errors.ts';
import { encodeBmp } from './bmp.ts';
import { formatName, type WritableFormat } from './formats.ts';
import { type Image, isOpaque, type Size, toImage8 } from './image.ts';
import { encodePng, type PngOptions } from './png.ts';
import { loadSharp, type Pipeline } from './vips.ts';

export interface EncodeOptions extends PngOptions {
  format: WritableFormat;
  /** From 1 to 100. */
  quality: number;
  /** For WebP and AVIF. */
  lossless?: boolean;
  /** The channels are not a colour and its coverage, so none may be coarsened or dropped for the sake of another. */
  independentChannels?: boolean;
  /** The colours under clear pixels matter. */
  exact?: boolean;
}

/** A colour image with transparency that is larger than this is taken for a sheet of sprites. */
const SHEET_PIXELS = 2 ** 20;
const LONGEST_SIDE: Partial<Record<WritableFormat, number>> = { webp: 16383, avif: 16384, jpg: 65500 };

export function fitsFormat({ width, height }: Size, format: WritableFormat): boolean {
  return Math.max(width, height) <= (LONGEST_SIDE[format] ?? Number.POSITIVE_INFINITY);
}

/** Ends a sharp pipeline in JPEG, WebP or AVIF. */
export function encodePipeline(pipeline: Pipeline, options: EncodeOptions, isSheet = false): Promise<Uint8Array> {
  const { format, quality, lossless = false, independentChannels = false } = options;
  const best = options.effort === 'best';
  if (format === 'webp') {
    const exact = lossless || independentChannels || options.exact === true;
    // On a sheet of sprites, the search for predictors takes most of the time and finds nothing.
    if (lossless && isSheet && !best) return pipeline.webp({ quality: 80, lossless, exact, effort: 0 }).toBuffer();
    // To the lossless coder, quality means how hard to search.
    const amount = lossless ? (best ? 95 : 70) : quality;
    return pipeline.webp({ quality: amount, lossless, exact, effort: best ? 6 : 1, smartSubsample: best }).toBuffer();
  }
  if (format === 'avif') return pipeline.avif({ quality, lossless, effort: best ? 6 : 2 }).toBuffer();
  const chromaSubsampling = independentChannels || quality > 90 ? '4:4:4' : '4:2:0';
  return pipeline.removeAlpha().jpeg({ quality, chromaSubsampling, mozjpeg: best }).toBuffer();
}

/** Only PNG keeps 16 bits, and JPEG drops alpha. */
export async function encodeImage(image: Image, options: EncodeOptions): Promise<Uint8Array> {
  const { format } = options;
  if (format === 'png') return encodePng(image, options);
  const narrow = toImage8(image);
  if (format === 'bmp') return encodeBmp(narrow);
  const { width, height, data } = narrow;
  if (!fitsFormat(image, format)) {
    const limit = `${formatName(format)} allows ${LONGEST_SIDE[format]} pixels a side`;
    throw new KilnError(`the image is ${width}×${height}, but ${limit}; set max_size or another output_format`);
  }
  const pipeline = loadSharp()(data, { raw: { width, height, channels: 4 }, limitInputPixels: false });
  if (isOpaque(narrow)) return encodePipeline(pipeline.removeAlpha(), options);
  return encodePipeline(pipeline, options, width * height > SHEET_PIXELS && !options.independentChannels);
}
