import * as v from 'valibot';
import { splitPath } from '../../base/paths.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { cookConversion, planConversion } from '../../plugins/texture/cook.ts';
import { roleHint } from '../../plugins/texture/role.ts';
import { type TextureSettings as SharedSettings, textureSettings } from '../../plugins/texture/settings.ts';
import { baseOf, emitFile, emitSidecar } from './outputs.ts';
import { imageExtension, type TextureSettings } from './settings.ts';

/** Forge's rule. Sprites have `_normal` in their names too, so that word alone must be borne out by the pixels. */
const MAYBE_NORMALS = /_norm/i;
const SURELY_NORMALS = /_norm(?![a-z])|_nrm|normal_map/i;

export type ImageSource = Pick<Asset<TextureSettings>, 'name' | 'extension' | 'bytes' | 'settings'>;

const plainSettings = new WeakMap<TextureSettings, SharedSettings>();

/** The shared texture code's settings for the image and its mip files, which exist beside any GPU files. */
function forPlainFiles(settings: TextureSettings): SharedSettings {
  let plain = plainSettings.get(settings);
  if (!plain) {
    plain = v.parse(textureSettings, { ...settings, compression: 'none', bit_depth: 8, frames: 'first' });
    plainSettings.set(settings, plain);
  }
  return plain;
}

function statedSettings(settings: TextureSettings): object {
  const { max_size, generate_mipmaps, output_format, jpg_quality, compression } = settings;
  return {
    max_size,
    generate_mipmaps,
    output_format,
    jpg_quality: imageExtension(settings) === '.jpg' ? jpg_quality : undefined,
    compression: compression === 'none' ? undefined : compression,
  };
}

/** Writes an image, its mips, its GPU files and its sidecar, all named after `base`. */
export async function emitImage(source: ImageSource, base: string, context: Context) {
  const { settings } = source;
  const { stem } = splitPath(source.name);
  const named = settings.role === 'auto' && SURELY_NORMALS.test(stem);
  const conversion = await planConversion(source, forPlainFiles(named ? { normal_map: true, ...settings } : settings));
  conversion.hint = MAYBE_NORMALS.test(stem) ? 'normal' : roleHint(stem);
  const extension = imageExtension(settings);
  const { files } = await cookConversion(conversion, extension, context);
  const [{ width, height, bytes }] = files;
  const path = emitFile(context, base + extension, bytes);
  const made = { path, width, height, mips: files.length };
  if (path !== (base + extension).normalize()) {
    // An earlier variant has the same image, and an image has room for only one sidecar.
    context.warn('materials use this image for different things, but it has one set of mips; give each use a copy');
    return made;
  }

  const levels = files.map((file, level) => {
    const usual = base + file.suffix + extension;
    const given = level === 0 ? usual : emitFile(context, usual, file.bytes);
    return { level, width: file.width, height: file.height, file: given === usual ? undefined : splitPath(given).name };
  });
  const compression =
    settings.compression !== 'none' || settings.ftex
      ? await (await import('./compress.ts')).emitGpuFiles(conversion, settings, base, bytes.length, context)
      : undefined;
  emitSidecar(context, base, {
    source: source.name,
    output: splitPath(path).name,
    original_width: conversion.info.width,
    original_height: conversion.info.height,
    output_width: width,
    output_height: height,
    mip_levels: levels,
    settings: statedSettings(settings),
    compression,
  });
  return made;
}

export async function cookTexture(asset: Asset<TextureSettings>, context: Context): Promise<void> {
  const { width, height, mips } = await emitImage(asset, baseOf(asset), context);
  context.describe({ width, height, mips });
}
