import { createRequire } from 'node:module';
import type Sharp from 'sharp';
import { KilnError, messageOf } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { formatName, type ImageFormat, type ImageInfo } from './formats.ts';
import { fromChannels, type Image, type Size } from './image.ts';
import { isSrgbProfile, upright } from './tags.ts';

export type Pipeline = ReturnType<typeof Sharp>;

export const loadSharp = once(() => {
  const sharp: typeof Sharp = createRequire(import.meta.url)('sharp');
  // Images already run side by side, and the AVIF encoder's bytes depend on its thread count.
  sharp.concurrency(1);
  sharp.cache(false);
  return sharp;
});

/** Words a library's failure as a fault of the file. */
export function unreadable(format: ImageFormat, cause: unknown): KilnError {
  const reason = messageOf(cause).split('\n')[0].replace(/:\s*$/, '');
  return new KilnError(`the ${formatName(format)} cannot be read: ${reason}`, { cause });
}

export async function vipsInfo(bytes: Uint8Array, format: ImageFormat): Promise<ImageInfo> {
  const metadata = await loadSharp()(bytes, { limitInputPixels: false })
    .metadata()
    .catch((cause) => {
      if (format !== 'svg' || !messageOf(cause).includes('bad dimensions')) throw unreadable(format, cause);
    });
  // A sheet of symbols is well formed, but draws nothing. This is the size that browsers give it.
  if (!metadata) return { format, width: 300, height: 150, depth: 8, frames: 1 };
  return {
    format,
    ...upright(metadata.width, metadata.height, metadata.orientation ?? 1),
    depth: metadata.depth === 'ushort' ? 16 : 8,
    deep: metadata.depth !== 'uchar' && metadata.depth !== 'ushort' && format === 'tiff',
    frames: metadata.pages ?? 1,
    grey: metadata.space === 'b-w' || metadata.space === 'grey16',
    cmyk: metadata.space === 'cmyk',
    profiled: metadata.icc !== undefined && !isSrgbProfile(metadata.icc),
  };
}

/** The first frame, upright and in sRGB. */
export function openImage(bytes: Uint8Array, info: ImageInfo, ignoreProfile = false): Pipeline {
  const ignoreIcc = !info.cmyk && (ignoreProfile || !info.profiled);
  return loadSharp()(bytes, { ignoreIcc, autoOrient: true, limitInputPixels: false });
}

/** CMYK with no profile, as browsers show it. libvips would assume a printing press, and wash the colours out. */
function inksToRgba(data: Uint8Array): void {
  for (let at = 0; at < data.length; at += 4) {
    const paper = 1 - data[at + 3] / 255;
    for (let channel = at; channel < at + 3; channel++) data[channel] = (255 - data[channel]) * paper + 0.5;
    data[at + 3] = 255;
  }
}

/** `size` is what to draw an SVG at. */
export async function vipsDecode(bytes: Uint8Array, info: ImageInfo, ignoreProfile?: boolean, size?: Size) {
  const pipeline = openImage(bytes, info, ignoreProfile);
  const wide = info.depth === 16;
  if (size) pipeline.resize(size.width, size.height, { fit: 'fill' });
  // Left alone, sharp takes profiled 16-bit images to Display P3.
  if (wide && info.profiled && !ignoreProfile) pipeline.withIccProfile('srgb', { attach: false });
  const bareInks = info.cmyk && !info.profiled && info.format === 'jpg';
  if (bareInks) pipeline.pipelineColourspace('cmyk');
  else if (!wide) pipeline.ensureAlpha();
  const raw = await pipeline
    .toColourspace(bareInks ? 'cmyk' : wide ? 'rgb16' : 'srgb')
    .raw({ depth: wide ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true })
    .catch((cause) => Promise.reject(unreadable(info.format, cause)));
  if (bareInks) inksToRgba(raw.data);
  return fromSamples(raw.info, raw.data, info.depth);
}

/** An image from a decoder's buffer of one to four channels. */
export function fromSamples({ width, height }: Size, { buffer, byteOffset, length }: Uint8Array, depth: 8 | 16): Image {
  const samples =
    depth === 8 ? new Uint8Array(buffer, byteOffset, length) : new Uint16Array(buffer, byteOffset, length / 2);
  return fromChannels(width, height, samples);
}
