import { createRequire } from 'node:module';
import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { formatName, type ImageInfo } from './formats.ts';
import type { Image, Size } from './image.ts';
import { checkSize } from './limits.ts';
import { decodeUsualPng } from './png-decode.ts';
import { probeImage } from './probe.ts';
import { decodeTga } from './tga.ts';
import { fromSamples, unreadable, vipsDecode } from './vips.ts';

export interface DecodeOptions {
  /** Takes the stored numbers as they are, as data textures and glTF need. */
  ignoreProfile?: boolean;
  /** Takes the first frame of an animation, or the first page. Without it, such a file is refused. */
  firstFrame?: boolean;
  /** The size to draw an SVG at. Other formats ignore it. */
  size?: Size;
}

/** The synchronous decoder refuses to allocate over 512 MB. */
const SYNCHRONOUS_PIXELS = 4096 * 4096;

/** A call to sharp costs more than a whole sprite does here, and sharp cannot read BMP. */
const loadSynchronousDecoder = once(
  () => (createRequire(import.meta.url)('@napi-rs/image') as typeof import('@napi-rs/image')).Transformer,
);

function decodeSynchronously(bytes: Uint8Array, info: ImageInfo): Image {
  const Transformer = loadSynchronousDecoder();
  try {
    return fromSamples(info, new Transformer(bytes).rawPixelsSync(), info.depth);
  } catch (cause) {
    throw unreadable(info.format, cause);
  }
}

/** `decodeImage` for a file that was already probed. */
export function decodeProbed(bytes: Uint8Array, info: ImageInfo, options: DecodeOptions = {}): Image | Promise<Image> {
  const { format, frames } = info;
  if (frames > 1 && !options.firstFrame) {
    throw new KilnError(`the ${formatName(format)} has ${frames} frames, where one still image is needed`);
  }
  if (info.deep)
    throw new KilnError(`the ${formatName(format)} has signed or 32-bit samples; save it with 8 or 16 bits`);
  if (format === 'tga') return decodeTga(bytes);
  const plain = !info.turned && (!info.profiled || options.ignoreProfile);
  const modest = info.width * info.height <= SYNCHRONOUS_PIXELS;
  if (format === 'png' && plain && modest) return decodeUsualPng(bytes, info) ?? decodeSynchronously(bytes, info);
  if (format === 'bmp') return decodeSynchronously(bytes, info);
  const size = format === 'svg' ? (options.size ?? info) : undefined;
  if (size) checkSize(size.width, size.height);
  return vipsDecode(bytes, info, options.ignoreProfile, size);
}

/** Decodes any supported format to upright sRGB pixels. 16-bit files give 16-bit samples: see `toImage8`. */
export async function decodeImage(bytes: Uint8Array, extension: string, options?: DecodeOptions): Promise<Image> {
  return decodeProbed(bytes, await probeImage(bytes, extension), options);
}
