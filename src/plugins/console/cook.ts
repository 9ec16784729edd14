import { KilnError } from '../../base/errors.ts';
import { isSameSize, padImage, powerOfTwoSize } from '../../media/console/canvas.ts';
import { MAX_SIDE } from '../../media/console/formats.ts';
import { MIN_T3X_SIDE } from '../../media/console/t3x.ts';
import { type Image8, isOpaque, type Size, toImage8 } from '../../media/image/image.ts';
import { probeImage } from '../../media/image/probe.ts';
import { fitWithin, resizeImage } from '../../media/image/resize.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { texture } from '../texture/plugin.ts';
import { type Conversion, loadPixels, makeLevels } from '../texture/prepare.ts';
import { roleHint } from '../texture/role.ts';
import type { TextureSettings } from '../texture/settings.ts';
import { chooseGxFormat, choosePicaFormat, OPAQUE_FORMATS } from './choose-format.ts';
import { type ConsoleEncoding, encodeConsoleTexture } from './encode.ts';
import type { ConsoleSettings } from './plugin.ts';

/** The size of the picture. Only a texture whose sides are powers of two can repeat, so such a one is stretched. */
function pictureSize(
  { info, settings }: Conversion,
  { wrap, texture_format }: ConsoleSettings,
  context: Context,
): Size {
  const wanted = settings.max_size > 0 ? fitWithin(info, settings.max_size) : info;
  const size = fitWithin(wanted, MAX_SIDE);
  if (!isSameSize(size, wanted)) {
    const change = `${wanted.width}×${wanted.height} is scaled to ${size.width}×${size.height}`;
    context.warn(`${change}, the most that the console takes; set max_size = ${MAX_SIDE} to accept this`);
  }
  return wrap === 'clamp' ? size : powerOfTwoSize(size, texture_format === 't3x' ? MIN_T3X_SIDE : 1);
}

/** Makes a TPL or t3x, and what the manifest should say of it. */
async function convertForConsole(conversion: Conversion, settings: ConsoleSettings, context: Context) {
  const picture = pictureSize(conversion, settings, context);
  const { image: source, role } = await loadPixels(conversion);
  const image = toImage8(resizeImage(source, picture, { role, filter: conversion.settings.filter }));
  const encoding: ConsoleEncoding =
    settings.texture_format === 'tpl'
      ? {
          file: 'tpl',
          format: chooseGxFormat(settings.tpl_format, image),
          wrap: settings.wrap,
          filter: settings.sampling,
        }
      : { file: 't3x', format: choosePicaFormat(settings.t3x_format, image), picture };
  if (OPAQUE_FORMATS.includes(encoding.format) && !isOpaque(image)) {
    context.warn(`the image has transparency, which ${encoding.format} drops`);
  }

  const isT3x = encoding.file === 't3x';
  const canvas = isT3x ? powerOfTwoSize(picture, MIN_T3X_SIDE) : picture;
  let levels = await makeLevels(conversion, { image: padImage(image, canvas), role }, canvas);
  if (isT3x) levels = levels.filter(({ width, height }) => Math.min(width, height) >= MIN_T3X_SIDE);
  else if (levels.length > 1 && !isSameSize(canvas, powerOfTwoSize(canvas))) {
    context.warn(`it has no mips: on this console they need sides that are powers of two`);
    levels = levels.slice(0, 1);
  }
  const bytes = await encodeConsoleTexture(levels.map(toImage8), encoding, conversion.settings.effort, context);
  const meta = { ...picture, format: encoding.file, texel_format: encoding.format };
  return { bytes, meta: { ...meta, ...(levels.length > 1 && { mips: levels.length }) } };
}

/** Emits a page of an atlas as a TPL or t3x. */
export async function emitConsolePage(
  stem: string,
  image: Image8,
  own: ConsoleSettings,
  settings: TextureSettings,
  context: Context,
) {
  const { width, height } = image;
  if (Math.max(width, height) > MAX_SIDE) {
    throw new KilnError(`a page of ${width}×${height} is too large for the console; set max_size = ${MAX_SIDE}`);
  }
  // Frames are addressed in pixels, so nothing may change the page's size.
  const info = { format: 'png', width, height, depth: 8, frames: 1 } as const;
  const { bytes, meta } = await convertForConsole(
    { source: image, info, hint: 'color', delicate: false, settings: { ...settings, max_size: 0 }, variants: [] },
    { ...own, wrap: 'clamp' },
    context,
  );
  return { files: [{ name: context.emit(`${stem}.${meta.format}`, bytes) }], meta };
}

export async function cookImage(asset: Asset<ConsoleSettings>, context: Context): Promise<void> {
  const settings = context.settings(texture);
  const info = await probeImage(asset.bytes, asset.extension);
  // A glTF or a tile map cannot name a console texture, and an animation does not fit in one.
  if (settings.reader !== 'any' || (info.frames > 1 && settings.frames === 'all')) {
    return texture.process?.({ ...asset, settings, members: [] }, context);
  }
  const conversion = { source: asset.bytes, info, hint: roleHint(asset.stem), delicate: false, settings, variants: [] };
  const { bytes, meta } = await convertForConsole(conversion, asset.settings, context);
  context.emit(`${asset.stem}.${meta.format}`, bytes);
  context.describe(meta);
}
