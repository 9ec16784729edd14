import * as v from 'valibot';
import { meshSettings as sharedMesh } from '../../plugins/mesh/settings.ts';
import { textureSettings as sharedTexture } from '../../plugins/texture/settings.ts';

const between = (low: number, high: number) => v.pipe(v.number(), v.integer(), v.minValue(low), v.maxValue(high));
const on = v.optional(v.boolean(), true);
const anyCaseOf = <const Options extends string[]>(...options: Options) =>
  v.pipe(v.string(), v.toLowerCase(), v.picklist(options));
/** Forge's projects name outside programs, and Kiln needs none. */
const toolPath = v.optional(v.string());

const sharedKeys = v.pick(sharedTexture, [
  'jpg_quality',
  'basisu_format',
  'basisu_quality',
  'astc_block_size',
  'normal_map',
  'role',
  'filter',
  'alpha_cutoff',
  'alpha_bleed',
  'premultiply',
  'effort',
]);

export const textureSettings = v.object({
  ...sharedKeys.entries,
  max_size: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), 2048),
  generate_mipmaps: on,
  output_format: v.optional(anyCaseOf('png', 'jpg', 'jpeg', 'bmp'), 'png'),
  compression: v.optional(anyCaseOf('none', 'basisu', 'astc'), 'none'),
  astc_quality: v.optional(v.unwrap(sharedTexture.entries.astc_quality), 'medium'),
  /** When it is not set, it is on with `compression = "basisu"`. */
  ftex: v.optional(v.boolean()),
  basisu_path: toolPath,
  astcenc_path: toolPath,
});

const lodLevels = v.pipe(
  v.union([v.array(v.number()), v.number(), v.string()]),
  v.transform((levels) =>
    typeof levels === 'string' ? levels.split(',').filter(Boolean).map(Number) : [levels].flat(),
  ),
  v.unwrap(sharedMesh.entries.lod_levels),
  v.check(([first]) => first === 1, 'the first level must be 1.0'),
);

export const meshSettings = v.object({
  enabled: on,
  deduplicate: on,
  optimize: on,
  generate_tangents: on,
  lod_levels: v.optional(lodLevels, [1]),
  lod_max_error: v.optional(v.unwrap(sharedMesh.entries.lod_max_error), 0.01),
  obj_materials: v.optional(v.boolean(), false),
  tool_path: toolPath,
});

export const animationSettings = v.object({
  enabled: on,
  split: on,
  max_error: v.optional(v.pipe(v.number(), v.gtValue(0)), 0.0001),
  tool_path: toolPath,
});

export const sceneSettings = v.object({ enabled: on, skins: on, tool_path: toolPath });

export const atlasSettings = v.object({
  atlas_enabled: v.optional(v.boolean(), false),
  atlas_max_size: v.optional(between(1, 16384), 4096),
  atlas_padding: v.optional(between(0, 256), 4),
});

export type TextureSettings = v.InferOutput<typeof textureSettings>;
export type MeshSettings = v.InferOutput<typeof meshSettings>;
export type AnimationSettings = v.InferOutput<typeof animationSettings>;
export type SceneSettings = v.InferOutput<typeof sceneSettings>;
export type AtlasSettings = v.InferOutput<typeof atlasSettings>;

export function imageExtension({ output_format }: TextureSettings): string {
  return output_format === 'jpeg' ? '.jpg' : `.${output_format}`;
}
