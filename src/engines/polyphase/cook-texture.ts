import { isSameSize, powerOfTwoSize } from '../../media/console/canvas.ts';
import { type GxFormat, MAX_SIDE, type PicaFormat } from '../../media/console/formats.ts';
import { MIN_T3X_SIDE } from '../../media/console/t3x.ts';
import { type Image8, isOpaque, type Size, toImage8 } from '../../media/image/image.ts';
import { mipChain } from '../../media/image/mips.ts';
import { fitWithin, type ResizeOptions, resizeImage } from '../../media/image/resize.ts';
import type { Context } from '../../plugin/plugin.ts';
import type { ConsoleEncoding } from '../../plugins/console/encode.ts';
import { type Identity, newHeader, OctWriter } from './oct/stream.ts';
import { type ConsolePayload, type Texture, writeTexture } from './oct/texture.ts';
import { isConsole, type Platform } from './platforms.ts';
import { type OctSettings, TEXTURE_FORMATS } from './settings.ts';

const GX_FORMATS = { la4: 'ia4', rgb565: 'rgb565', rgba8: 'rgba8', cmpr: 'cmpr', rgba5551: 'rgb5a3' } as const;
/** The engine's GameCube and Wii mips stop at this side. */
const MIN_GX_SIDE = 4;

const formatOf = ({ format }: Texture) => TEXTURE_FORMATS[format] ?? 'rgba8';
const roleOf = ({ srgb }: Texture): ResizeOptions => ({ role: srgb ? 'color' : 'data' });

function gxFormat(texture: Texture, platform: Platform): GxFormat {
  const format = GX_FORMATS[formatOf(texture)];
  // The Wii has the memory for more than CMPR's one bit of alpha.
  return format === 'cmpr' && platform === 'wii' && !isOpaque(texture.image) ? 'rgb5a3' : format;
}

function picaFormat(texture: Texture): PicaFormat {
  const format = formatOf(texture);
  return format !== 'cmpr' ? format : isOpaque(texture.image) ? 'etc1' : 'etc1a4';
}

function reducedSize({ image, forceHighQuality, downsampleFactor }: Texture, limit: number): Size {
  if (forceHighQuality) return image;
  const reduce = (side: number) => Math.max(1, Math.floor(side / 2 ** Math.max(0, downsampleFactor - 1)));
  return { width: Math.min(reduce(image.width), limit), height: Math.min(reduce(image.height), limit) };
}

function flipped({ width, height, data }: Image8): Image8 {
  const result = new Uint8Array(data.length);
  const row = width * 4;
  for (let y = 0; y < height; y++) result.set(data.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  return { width, height, data: result };
}

async function consolePayload(texture: Texture, settings: OctSettings, context: Context): Promise<ConsolePayload> {
  const is3ds = settings.platform === '3ds';
  const hasMips = texture.mipmapped && settings.console_mipmaps;
  const fitted = fitWithin(reducedSize(texture, settings.console_max_size || Number.POSITIVE_INFINITY), MAX_SIDE);
  // The engine's UVs span the whole texture, so an odd size is stretched, never padded.
  const takesAnySize = !is3ds && !hasMips && texture.wrap === 'clamp';
  const size = takesAnySize ? fitted : powerOfTwoSize(fitted, is3ds ? MIN_T3X_SIDE : 1);
  const isEnlarged = !isSameSize(size, fitted);
  const filter = isEnlarged && texture.filter === 'nearest' ? 'nearest' : 'smooth';
  const resized = resizeImage(texture.image, size, { ...roleOf(texture), filter });

  const base = is3ds ? flipped(resized) : resized;
  const least = is3ds ? MIN_T3X_SIDE : MIN_GX_SIDE;
  const mips = hasMips ? mipChain(base, roleOf(texture)).slice(1) : [];
  const levels = [base, ...mips.filter(({ width, height }) => Math.min(width, height) >= least)];
  const encoding: ConsoleEncoding = is3ds
    ? { file: 't3x', format: picaFormat(texture), picture: size }
    : { file: 'tpl', format: gxFormat(texture, settings.platform), wrap: texture.wrap, filter: texture.filter };
  const { encodeConsoleTexture } = await import('../../plugins/console/encode.ts');
  const file = await encodeConsoleTexture(levels, encoding, settings.effort, context);
  // On the 3DS, Polyphase's own packages say one level whatever the file holds, and games are tuned to that look.
  return { width: size.width, height: size.height, levels: is3ds ? 1 : levels.length, file };
}

/** Appends a texture asset in the platform's form. */
export async function cookTexture(writer: OctWriter, texture: Texture, settings: OctSettings, context: Context) {
  if (isConsole(settings.platform))
    return writeTexture(writer, texture, await consolePayload(texture, settings, context));
  const image = resizeImage(texture.image, reducedSize(texture, Number.POSITIVE_INFINITY), roleOf(texture));
  return writeTexture(writer, { ...texture, image });
}

export async function importTexture(
  { bytes, extension }: { bytes: Uint8Array; extension: string },
  identity: Identity,
  settings: OctSettings,
  context: Context,
): Promise<Uint8Array> {
  const { decodeImage } = await import('../../media/image/decode.ts');
  const texture: Texture = {
    header: newHeader('Texture', identity),
    image: toImage8(await decodeImage(bytes, extension, { ignoreProfile: !settings.srgb })),
    format: TEXTURE_FORMATS.indexOf(settings.format),
    filter: settings.filter,
    wrap: settings.wrap,
    mipmapped: settings.mipmaps,
    renderTarget: false,
    srgb: settings.srgb,
    forceHighQuality: settings.force_high_quality,
    downsampleFactor: settings.downsample,
  };
  return (await cookTexture(new OctWriter(), texture, settings, context)).finish();
}
