import type { PathParts } from '../../base/paths.ts';
import { formatName, IMAGE_FORMATS, type ImageFormat, type ImageInfo } from '../../media/image/formats.ts';
import type { Image, Size } from '../../media/image/image.ts';
import { probeImage } from '../../media/image/probe.ts';
import { fitWithin, scaledSize } from '../../media/image/resize.ts';
import type { Context } from '../../plugin/plugin.ts';
import { wantedFormat } from './choose-format.ts';
import { convert, isPlain } from './convert.ts';
import type { Conversion } from './prepare.ts';
import { roleHint, statedRole } from './role.ts';
import { forReader, type TextureSettings } from './settings.ts';
import { convertStep } from './steps.ts';

/** An image file's contents with its extension (such as `.png`), or decoded pixels. */
export type TextureSource = { bytes: Uint8Array; extension: string } | Image;

export interface TextureOptions {
  /** For atlas and font pages: `max_size` and `scales` do not apply. */
  keepSize?: boolean;
  /** The source's name. Its stem hints at the role, and a file whose format stays is emitted under it. */
  origin?: Pick<PathParts, 'name' | 'stem'>;
}

export interface TextureFile extends Size {
  bytes: Uint8Array;
  /** What goes between the stem and the extension: nothing, `_mip1`, `@0.5x` or `@0.5x_mip1`. */
  suffix: string;
  scale: number;
  mip: number;
}

export type TextureMeta = {
  /** Of the main file. */
  width: number;
  height: number;
  format: ImageFormat | 'ktx2';
  /** The number of levels, the full size included. */
  mips?: number;
  scales?: number[];
  frames?: number;
  premultiplied?: boolean;
};

export interface EncodedTexture {
  /** With its dot, in lower case. */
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

type CookContext = Pick<Context, 'step' | 'warn'>;

/** Below this, a step's round trip costs more than the work. */
const STEP_PIXELS = 256 * 256;

function infoOfPixels({ width, height, data }: Image): ImageInfo {
  return { format: 'png', width, height, depth: data instanceof Uint8Array ? 8 : 16, frames: 1 };
}

/** Whether the settings ask for nothing that the source file is not already. */
function isSatisfied(conversion: Conversion): boolean {
  const { info, settings, sizes, hint } = conversion;
  const changesAlpha = (settings.alpha_bleed || settings.premultiply) && info.format !== 'jpg';
  return (
    wantedFormat(info.format, settings) === info.format &&
    sizes.every(({ width, height }) => width === info.width && height === info.height) &&
    !settings.generate_mipmaps &&
    !changesAlpha &&
    (info.depth === 8 || settings.bit_depth === 'keep') &&
    (settings.output_format === 'keep' || info.frames > 1 || isPlain(conversion, statedRole(settings) ?? hint)) &&
    (info.frames === 1 || settings.frames === 'all' || settings.reader === 'gltf')
  );
}

/** PNG from pixels stays here: its strips already spread over threads, and hashing the pixels would slow it. */
function isCostly({ source, info, settings }: Conversion): boolean {
  const format = wantedFormat(info.format, settings);
  if (format === 'avif') return true;
  return info.width * info.height > STEP_PIXELS && (source instanceof Uint8Array || format !== 'png');
}

function listFiles(byScale: Uint8Array[][], sizes: Size[], scales: number[]): TextureFile[] {
  return byScale.flatMap((levels, index) => {
    const scale = scales[index];
    const { width, height } = sizes[index];
    return levels.map((bytes, mip) => {
      const suffix = `${scale === 1 ? '' : `@${scale}x`}${mip === 0 ? '' : `_mip${mip}`}`;
      return { bytes, suffix, scale, mip, width: width >> mip || 1, height: height >> mip || 1 };
    });
  });
}

function passThrough(
  bytes: Uint8Array,
  extension: string,
  { format, width, height, frames }: ImageInfo,
): EncodedTexture {
  return {
    extension,
    files: listFiles([[bytes]], [{ width, height }], [1]),
    meta: { width, height, format, ...(frames > 1 && { frames }) },
    original: { width, height },
  };
}

/**
 * Cooks an image into files in memory. Every image in Kiln goes through here.
 * The calling plugin lists `texture` in its `uses`, and `textureSteps` in its `steps`.
 */
export async function encodeTexture(
  input: TextureSource,
  requested: TextureSettings,
  context: CookContext,
  options: TextureOptions = {},
): Promise<EncodedTexture> {
  const settings = forReader(options.keepSize ? { ...requested, max_size: 0, scales: [1] } : requested);
  const file = 'bytes' in input ? { bytes: input.bytes, extension: input.extension.toLowerCase() } : undefined;
  const info = 'bytes' in input ? await probeImage(input.bytes, input.extension) : infoOfPixels(input);
  const scales = settings.scales.toSorted((a, b) => Number(b === 1) - Number(a === 1));
  const limited = (size: Size) => (settings.max_size > 0 ? fitWithin(size, settings.max_size) : size);
  const sizes = scales.map((scale) => limited(scaledSize(limited(info), scale)));
  const hint = options.origin ? roleHint(options.origin.stem) : 'color';
  const conversion = { source: 'bytes' in input ? input.bytes : input, info, hint, settings, sizes };
  const scaled = scales.length > 1 || scales[0] !== 1;
  const extensionOf = (format: ImageFormat) => {
    const named = file && IMAGE_FORMATS[format].includes(file.extension);
    return named || (file && format === info.format && settings.output_format === 'keep')
      ? file.extension
      : IMAGE_FORMATS[format][0];
  };

  if (file && !scaled && isSatisfied(conversion)) {
    if ((info.turned || info.cmyk) && settings.reader !== 'gltf') {
      const trait = info.cmyk ? 'is CMYK' : 'has an EXIF rotation';
      context.warn(
        `the image ${trait}, which browsers apply but many engines do not; output_format = "png" bakes it in`,
      );
    }
    return passThrough(file.bytes, extensionOf(info.format), info);
  }
  if (file && info.frames > 1 && settings.frames === 'all') {
    const what = `the ${formatName(info.format)} has ${info.frames} frames`;
    context.warn(`${what}, so it is shipped as it is; frames = "first" cooks the first alone`);
    return passThrough(file.bytes, file.extension, info);
  }

  const { format, files, lostAlpha } = await (isCostly(conversion)
    ? context.step(convertStep, conversion)
    : convert(conversion));
  if (lostAlpha) context.warn('the image has transparency, which JPEG drops');
  const byScale = files.map((levels) => levels.map((bytes) => bytes ?? (conversion.source as Uint8Array)));
  return {
    extension: extensionOf(format),
    files: listFiles(byScale, sizes, scales),
    meta: {
      width: sizes[0].width,
      height: sizes[0].height,
      format,
      ...(settings.generate_mipmaps && { mips: files[0].length }),
      ...(scaled && { scales }),
      ...(settings.premultiply && { premultiplied: true }),
    },
    original: { width: info.width, height: info.height },
  };
}

/** `encodeTexture`, then emits each file as `stem`, its suffix and the extension. It does not call `describe`. */
export async function emitTexture(
  stem: string,
  input: TextureSource,
  settings: TextureSettings,
  context: CookContext & Pick<Context, 'emit'>,
  options: TextureOptions = {},
): Promise<EmittedTexture> {
  const texture = await encodeTexture(input, settings, context, options);
  const { origin } = options;
  const ownExtension = origin?.name.slice(origin.stem.length);
  const [start, end] =
    origin && ownExtension?.toLowerCase() === texture.extension
      ? [origin.stem, ownExtension]
      : [stem, texture.extension];
  const files = texture.files.map((file) => ({
    ...file,
    name: context.emit(`${start}${file.suffix}${end}`, file.bytes),
  }));
  return { ...texture, files };
}
