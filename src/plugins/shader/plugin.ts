import * as v from 'valibot';
import { STAGE_EXTENSIONS } from '../../media/shader/glsl.ts';
import { definePlugin } from '../../plugin/plugin.ts';

const defines = v.record(
  v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, 'a define is named with letters, digits and underscores')),
  v.union([v.pipe(v.string(), v.regex(/^.*$/, 'a define must fit on one line')), v.number(), v.boolean()]),
);

const settings = v.object({
  output_format: v.optional(v.picklist(['source', 'spirv']), 'source'),
  spirv_version: v.optional(v.picklist(['1.0', '1.1', '1.2', '1.3', '1.4', '1.5']), '1.0'),
  include_dirs: v.optional(v.array(v.string()), []),
  defines: v.optional(defines, {}),
  variants: v.optional(
    v.record(v.pipe(v.string(), v.regex(/^[\w-]+$/, 'a variant is named with letters, digits, - and _')), defines),
    {},
  ),
  strip_comments: v.optional(v.boolean(), false),
  check: v.optional(v.boolean(), true),
});

export type ShaderSettings = v.InferOutput<typeof settings>;

// No preset selects SPIR-V: whether a game can load it depends on its graphics API, not on its platform.
const release = { strip_comments: true };

export const shader = definePlugin<ShaderSettings>({
  name: 'shader',
  extensions: [...Object.keys(STAGE_EXTENSIONS), '.glsl', '.wgsl'],
  settings,
  presets: { web: release, desktop: release, mobile: release, dev: { strip_comments: false } },
  outputExtensions: ({ extension }, { output_format }) =>
    output_format === 'spirv' && extension !== '.wgsl' ? ['.spv'] : [extension],
  costly: ({ output_format }) => output_format === 'spirv',
  inspect: async (asset, context) => (await import('./cook.ts')).consumeIncludes(asset, context),
  process: async (asset, context) => (await import('./cook.ts')).cookShader(asset, context),
});
