import { type EncodeOptions, encodeImage, encodePipeline, fitsFormat } from '../../media/image/encode.ts';
import type { WritableFormat } from '../../media/image/formats.ts';
import { isOpaque } from '../../media/image/image.ts';
import type { Role } from '../../media/image/light.ts';
import { isDelicateImage, isTiny } from '../../media/image/traits.ts';
import { openImage, unreadable } from '../../media/image/vips.ts';
import { wantedFormat, writableFormat } from './choose-format.ts';
import { type Conversion, ignoresProfile, loadPixels, makeLevels, type Pixels } from './prepare.ts';
import { statedRole } from './role.ts';

export interface Converted {
  format: WritableFormat;
  /** By scale, then by mip level. `null` stands for the source file, untouched. */
  files: (Uint8Array | null)[][];
  lostAlpha: boolean;
}

/** Whether lossy coding would show on an image, for little gain. */
export function isDelicate({ info, settings, delicate }: Conversion, { image }: Pixels): boolean {
  if (info.depth === 16 && settings.bit_depth !== 8) return true;
  if (delicate || settings.filter === 'nearest') return true;
  // Few colours mean nothing in a grey photograph.
  return info.lossy || info.grey ? isTiny(image) : isDelicateImage(image);
}

/** Whether a reader that ignores tags would show the source file as it is meant. */
function isPlain({ info, settings }: Conversion, role: Role): boolean {
  return !info.turned && !info.cmyk && (!info.profiled || ignoresProfile(settings, role));
}

function keepsPixels({ info, settings, variants }: Conversion): boolean {
  const changesAlpha = (settings.alpha_bleed || settings.premultiply) && info.format !== 'jpg';
  const dropsFrames = info.frames > 1 && settings.frames === 'first' && settings.reader !== 'gltf';
  return (
    variants.every(({ scale, width, height }) => scale === 1 && width === info.width && height === info.height) &&
    !settings.generate_mipmaps &&
    !changesAlpha &&
    !dropsFrames &&
    (info.depth === 8 || settings.bit_depth === 'keep')
  );
}

/** Browsers turn an image by its EXIF tag and read CMYK, but many engines do not. glTF lets its readers ignore the tag. */
function mustBeBaked({ info, settings }: Conversion): boolean {
  return Boolean(info.cmyk || (info.turned && settings.reader !== 'gltf'));
}

/** Whether the settings ask for nothing that the source file is not already. A BMP is only checked by decoding it. */
export function isSatisfied(conversion: Conversion): boolean {
  const { info, settings, hint } = conversion;
  if (info.format === 'bmp' || wantedFormat(info.format, settings) !== info.format) return false;
  const tagsMayStay =
    settings.output_format === 'keep' ? !mustBeBaked(conversion) : isPlain(conversion, statedRole(settings) ?? hint);
  return tagsMayStay && keepsPixels(conversion);
}

/** A plain change of format is left to libvips from end to end, which saves a third of the time. */
async function transcode(conversion: Conversion): Promise<Converted | undefined> {
  const { source, info, settings, hint, variants } = conversion;
  const format = wantedFormat(info.format, settings);
  if (!(source instanceof Uint8Array) || (format !== 'webp' && format !== 'avif')) return undefined;
  const ordinary = (info.format === 'png' || info.format === 'jpg') && info.depth === 8 && !info.cmyk && !info.profiled;
  if (!ordinary || settings.spare || !keepsPixels(conversion) || !fitsFormat(variants[0], format)) return undefined;
  const { quality, lossless, effort } = settings;
  const independentChannels = (statedRole(settings) ?? hint) !== 'color';
  const bytes = await encodePipeline(openImage(source, info), {
    format,
    quality,
    lossless,
    effort,
    independentChannels,
  }).catch((cause) => Promise.reject(unreadable(info.format, cause)));
  return { format, files: [[bytes]], lostAlpha: false };
}

function chooseCoding(conversion: Conversion, pixels: Pixels): { format: WritableFormat; lossless: boolean } {
  const { info, settings, variants } = conversion;
  const format = writableFormat(wantedFormat(info.format, settings));
  if (format === 'png' || format === 'bmp') return { format, lossless: true };
  if (settings.output_format === 'keep' && mustBeBaked(conversion) && keepsPixels(conversion)) {
    // Nothing was asked for, so nothing may be lost, and coding a JPEG again would lose detail.
    return { format: format === 'jpg' ? 'png' : format, lossless: true };
  }
  const mustKeepAlpha = settings.spare || settings.reader !== 'any';
  if (format === 'jpg' && mustKeepAlpha && !isOpaque(pixels.image)) return { format: 'png', lossless: true };
  const fits = variants.every((size) => fitsFormat(size, format));
  const spared = settings.spare && (!fits || pixels.role !== 'color' || isDelicate(conversion, pixels));
  if (!spared) return { format, lossless: settings.lossless || (settings.output_format === 'keep' && !info.lossy) };
  if (info.format === 'jpg') return { format: 'jpg', lossless: false };
  const needsPng = !fits || (info.depth === 16 && settings.bit_depth !== 8);
  return { format: format === 'webp' && !needsPng ? 'webp' : 'png', lossless: true };
}

/** Makes every plain image file of a texture. */
export async function convert(conversion: Conversion): Promise<Converted> {
  const { source, info, settings, variants } = conversion;
  const transcoded = await transcode(conversion);
  if (transcoded) return transcoded;
  const pixels = await loadPixels(conversion);
  const { format, lossless } = chooseCoding(conversion, pixels);
  const options: EncodeOptions = {
    format,
    lossless,
    quality: format === 'jpg' ? settings.jpg_quality : settings.quality,
    effort: settings.effort,
    grey: info.grey && pixels.role !== 'normal',
    independentChannels: pixels.role !== 'color',
    exact: settings.alpha_bleed || settings.premultiply,
  };
  const reusable =
    source instanceof Uint8Array && format === info.format && info.frames === 1 && isPlain(conversion, pixels.role);
  const files = [];
  for (const size of variants) {
    const levels = await makeLevels(conversion, pixels, size);
    const encoded = levels.map((level) => (reusable && level === pixels.image ? null : encodeImage(level, options)));
    files.push(await Promise.all(encoded));
  }
  return { format, files, lostAlpha: format === 'jpg' && !isOpaque(pixels.image) };
}
