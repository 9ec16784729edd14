import * as v from 'valibot';
import { fontSettings } from '../../plugins/font/settings.ts';
import { textureSettings } from '../../plugins/texture/settings.ts';

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

/** Games ask for an image by its source's name, so nothing that would rename it can be set. */
export const imageSettings = v.pick(textureSettings, ['max_size', 'filter', 'role', 'alpha_bleed', 'reader']);

export const sharedAtlasSettings = v.object({
  enabled: v.optional(v.boolean(), true),
  exclude: v.optional(v.array(v.string()), []),
  max_size: v.optional(whole(16, 16384), 8192),
  padding: v.optional(whole(0, 256), 0),
  extrude: v.optional(whole(0, 256), 1),
});

export const fbfontSettings = v.object({
  ...v.pick(fontSettings, ['size', 'charset', 'characters', 'text_files', 'fallback', 'axes']).entries,
  max_size: v.optional(whole(16, 16384), 4096),
  keep_source: v.optional(v.boolean(), false),
});

export const fbmeshSettings = v.object({
  bake: v.optional(v.boolean(), true),
  /** Unset, they are applied with a warning, since the engine's own glTF reader does not apply them. */
  apply_transforms: v.optional(v.boolean()),
});

const PYODIDE_SITE = 'https://cdn.jsdelivr.net/pyodide/v0.26.4/full/';

/** `[freebody]`: how the game is packaged. */
export const freebodyTable = v.object({
  code_dir: v.optional(v.pipe(v.string(), v.nonEmpty('the path is empty')), 'code'),
  pyodide: v.optional(
    v.pipe(v.string(), v.regex(/^bundled$|^https?:\/\/\S+\/$/, 'must be "bundled", or a URL that ends in /')),
    PYODIDE_SITE,
  ),
  android_api: v.optional(whole(21, 99), 33),
  android_min_api: v.optional(whole(21, 99), 24),
  android_archs: v.optional(
    v.pipe(v.array(v.picklist(['arm64-v8a', 'armeabi-v7a', 'x86', 'x86_64'])), v.nonEmpty('must name at least one')),
    ['arm64-v8a'],
  ),
});

export type ImageSettings = v.InferOutput<typeof imageSettings>;
export type SharedAtlasSettings = v.InferOutput<typeof sharedAtlasSettings>;
export type FbfontSettings = v.InferOutput<typeof fbfontSettings>;
export type FbmeshSettings = v.InferOutput<typeof fbmeshSettings>;
export type FreebodyTable = v.InferOutput<typeof freebodyTable>;
