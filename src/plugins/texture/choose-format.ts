import { formatOfExtension, IMAGE_FORMATS, type ImageFormat, type WritableFormat } from '../../media/image/formats.ts';
import { compressionsOf, gpuExtensions } from './gpu-settings.ts';
import { effectiveSettings, type TextureSettings } from './settings.ts';

const NOT_LOADED_BY_ENGINES: ImageFormat[] = ['tga', 'bmp', 'tiff'];
const IN_GLTF: ImageFormat[] = ['png', 'jpg', 'webp'];

/** The format that the settings ask for. It may be one that can only be passed through. */
export function wantedFormat(source: ImageFormat, settings: TextureSettings): ImageFormat {
  const { output_format, reader } = settings;
  const kept = NOT_LOADED_BY_ENGINES.includes(source) ? 'png' : source;
  const named = output_format === 'jpeg' ? 'jpg' : output_format;
  const wanted = named === 'keep' || (named === 'jpg' && settings.lossless) ? kept : named;
  if (reader !== 'gltf') return wanted;
  return [wanted, kept].find((format) => IN_GLTF.includes(format)) ?? 'png';
}

export function writableFormat(format: ImageFormat): WritableFormat {
  return format === 'gif' || format === 'svg' || format === 'tga' || format === 'tiff' ? 'png' : format;
}

/** Every extension that a source may be converted to. Which one it gets can depend on its pixels. */
export function possibleExtensions(extension: string, requested: TextureSettings): string[] {
  const settings = effectiveSettings(requested);
  const compressed = gpuExtensions(settings);
  if (compressed.length > 0 && !settings.spare) return compressed;
  const source = formatOfExtension(extension) ?? 'png';
  const wanted = wantedFormat(source, settings);
  const formats = new Set<ImageFormat>([wanted, writableFormat(wanted)]);
  if (settings.spare || wanted === 'jpg') formats.add('png');
  return [...compressed, ...[...formats].map((format) => (format === source ? extension : IMAGE_FORMATS[format][0]))];
}

/** Whether 8-bit pixels that keep their size become one PNG of those very pixels. */
export function writesPlainPng(requested: TextureSettings): boolean {
  const settings = effectiveSettings(requested);
  const changed = settings.generate_mipmaps || settings.alpha_bleed || settings.premultiply;
  return !changed && compressionsOf(settings).length === 0 && wantedFormat('png', settings) === 'png';
}
