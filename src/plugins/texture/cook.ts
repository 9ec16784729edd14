import type { PathParts } from '../../base/paths.ts';
import { formatName, IMAGE_FORMATS, type ImageInfo } from '../../media/image/formats.ts';
import type { Image, Size } from '../../media/image/image.ts';
import { probeImage } from '../../media/image/probe.ts';
import { fitWithin, scaledSize } from '../../media/image/resize.ts';
import type { Context } from '../../plugin/plugin.ts';
import { wantedFormat } from './choose-format.ts';
import { convert, isSatisfied } from './convert.ts';
import { type EmittedTexture, type EncodedTexture, textureFile, type Variant } from './files.ts';
import { compressionsOf } from './gpu-settings.ts';
import type { Conversion } from './prepare.ts';
import { roleHint } from './role.ts';
import { effectiveSettings, type TextureSettings, withoutCompression } from './settings.ts';
import { convertStep } from './steps.ts';

export type { EmittedTexture, EncodedTexture, TextureFile, TextureMeta } from './files.ts';

/** An image file's contents with its extension (such as `.png`), or decoded pixels. */
export type TextureSource = { bytes: Uint8Array; extension: string } | Image;

export interface TextureOptions {
  /** For atlas and font pages: `max_size` and `scales` do not apply. */
  keepSize?: boolean;
  /** A part of the image, such as one sprite of a page, is of the kind that `spare` protects. */
  delicate?: boolean;
  /** The source's name. Its stem hints at the role, and a file whose format stays is emitted under it. */
  origin?: Pick<PathParts, 'name' | 'stem'>;
}

type CookContext = Pick<Context, 'step' | 'warn'>;
type Cooked = Pick<EncodedTexture, 'files' | 'meta'>;

/** Below this, a step's round trip costs more than the work. */
const STEP_PIXELS = 256 * 256;

function infoOfPixels({ width, height, data }: Image): ImageInfo {
  return { format: 'png', width, height, depth: data instanceof Uint8Array ? 8 : 16, frames: 1 };
}

/** Scale 1 comes first. Scales are of the image as `max_size` leaves it, and none exceeds that limit. */
function variantsOf(source: Size, { scales, max_size }: TextureSettings): Variant[] {
  const limited = (size: Size) => (max_size > 0 ? fitWithin(size, max_size) : size);
  return scales
    .toSorted((a, b) => Number(b === 1) - Number(a === 1))
    .map((scale) => ({ scale, ...limited(scaledSize(limited(source), scale)) }));
}

/** PNG from pixels stays here: hashing the pixels for a step would take about as long as writing them. */
function isCostly({ source, info, settings }: Conversion): boolean {
  const format = wantedFormat(info.format, settings);
  if (format === 'avif') return true;
  return info.width * info.height > STEP_PIXELS && (source instanceof Uint8Array || format !== 'png');
}

function passThrough(bytes: Uint8Array, extension: string, { format, width, height, frames }: ImageInfo): Cooked {
  return {
    files: [textureFile(bytes, extension, { width, height, scale: 1 })],
    meta: { width, height, format, ...(frames > 1 && { frames }) },
  };
}

async function cookPlain(conversion: Conversion, sourceExtension: string, context: CookContext): Promise<Cooked> {
  const { source, info, settings, variants } = conversion;
  const extensionOf = (format: ImageInfo['format']) => {
    const stays = source instanceof Uint8Array && format === info.format && settings.output_format === 'keep';
    return stays || IMAGE_FORMATS[format].includes(sourceExtension) ? sourceExtension : IMAGE_FORMATS[format][0];
  };
  if (source instanceof Uint8Array && isSatisfied(conversion)) {
    return passThrough(source, extensionOf(info.format), info);
  }

  const { format, files, lostAlpha } = await (isCostly(conversion)
    ? context.step(convertStep, conversion)
    : convert(conversion));
  if (lostAlpha) context.warn('the image has transparency, which JPEG drops');
  const extension = extensionOf(format);
  const { width, height } = variants[0];
  return {
    files: files.flatMap((levels, index) =>
      levels.map((bytes, mip) => textureFile(bytes ?? (source as Uint8Array), extension, variants[index], mip)),
    ),
    meta: { width, height, format, ...(settings.generate_mipmaps && { mips: files[0].length }) },
  };
}

/** What a file holds that every output format would lose. */
function obstacleToCooking({ frames, deep }: ImageInfo, settings: TextureSettings): string | undefined {
  if (frames > 1 && settings.frames === 'all') return `${frames} frames; frames = "first" cooks the first alone`;
  return deep && settings.reader !== 'gltf' ? 'signed or 32-bit samples' : undefined;
}

/** `extension` is the source's, in lower case. */
export async function cookConversion(conversion: Conversion, extension: string, context: CookContext): Promise<Cooked> {
  const { source, info, settings, variants } = conversion;
  const compressed = compressionsOf(settings).length > 0;
  const scaled = variants.some(({ scale }) => scale !== 1);
  if (
    source instanceof Uint8Array &&
    info.format === 'svg' &&
    settings.spare &&
    !scaled &&
    settings.reader !== 'gltf'
  ) {
    return passThrough(source, extension, info);
  }
  const obstacle = obstacleToCooking(info, settings);
  if (source instanceof Uint8Array && obstacle) {
    const expected = info.format !== 'tiff' && (settings.spare || (!compressed && isSatisfied(conversion)));
    if (!expected) context.warn(`the ${formatName(info.format)} is shipped as it is, because it has ${obstacle}`);
    return passThrough(source, extension, info);
  }

  const { files, meta } =
    (compressed && (await (await import('./compress.ts')).compress(conversion, context))) ||
    (await cookPlain({ ...conversion, settings: withoutCompression(settings) }, extension, context));
  if (scaled) meta.scales = variants.map(({ scale }) => scale);
  if (settings.premultiply) meta.premultiplied = true;
  return { files, meta };
}

/** Reads an image's headers, and decides on its sizes. */
export async function planConversion(
  input: TextureSource,
  requested: TextureSettings,
  { keepSize, delicate = false, origin }: TextureOptions = {},
): Promise<Conversion> {
  const settings = effectiveSettings(keepSize ? { ...requested, max_size: 0, scales: [1] } : requested);
  const [source, info] =
    'bytes' in input
      ? [input.bytes, await probeImage(input.bytes, input.extension)]
      : [{ width: input.width, height: input.height, data: input.data }, infoOfPixels(input)];
  const hint = origin ? roleHint(origin.stem) : 'color';
  return { source, info, hint, delicate, settings, variants: variantsOf(info, settings) };
}

/**
 * Cooks an image into files in memory. Every image in Kiln goes through here.
 * The calling plugin lists `texture` in its `uses`, and `textureSteps` in its `steps`.
 */
export async function encodeTexture(
  input: TextureSource,
  requested: TextureSettings,
  context: CookContext,
  options?: TextureOptions,
): Promise<EncodedTexture> {
  const conversion = await planConversion(input, requested, options);
  const extension = 'bytes' in input ? input.extension.toLowerCase() : '.png';
  const { files, meta } = await cookConversion(conversion, extension, context);
  const { info } = conversion;
  return { extension: files[0].extension, files, meta, original: { width: info.width, height: info.height } };
}

/** `encodeTexture`, then emits each file as `stem`, its suffix and its extension. It does not call `describe`. */
export async function emitTexture(
  stem: string,
  input: TextureSource,
  settings: TextureSettings,
  context: CookContext & Pick<Context, 'emit'>,
  options: TextureOptions = {},
): Promise<EmittedTexture> {
  const texture = await encodeTexture(input, settings, context, options);
  const { origin } = options;
  // Any other stem belongs to a variant, which needs a name of its own.
  const ownExtension = origin && [origin.stem, origin.name].includes(stem) ? origin.name.slice(origin.stem.length) : '';
  const files = texture.files.map((file) => {
    const keepsName = origin && ownExtension.toLowerCase() === file.extension;
    const name = keepsName ? `${origin.stem}${file.suffix}${ownExtension}` : `${stem}${file.suffix}${file.extension}`;
    return { ...file, name: context.emit(name, file.bytes) };
  });
  return { ...texture, files };
}
