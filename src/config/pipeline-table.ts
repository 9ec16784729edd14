import * as v from 'valibot';

export const PRESETS = ['lossless', 'web', 'desktop', 'mobile'] as const;

const path = v.pipe(v.string(), v.nonEmpty('the path is empty'));

const mounts = v.pipe(v.record(v.string(), path), v.minEntries(1, 'the table names no folder'));

export const pipelineTable = v.object({
  source_dir: v.optional(v.union([path, mounts]), 'assets'),
  output_dir: v.optional(path, 'build/assets'),
  cache_dir: v.optional(path, '.kiln'),
  plugins_dir: v.optional(v.union([path, v.literal(false)])),
  plugins: v.optional(v.array(path), []),
  engine: v.optional(v.picklist(['standard', 'forge', 'freebody', 'polyphase'])),
  engine_dir: v.optional(path),
  preset: v.optional(v.picklist(PRESETS)),
  ignore: v.optional(v.array(v.string()), []),
  hash_names: v.optional(v.boolean(), false),
  meta_files: v.optional(v.boolean(), false),
  plugin_timeout: v.optional(v.pipe(v.number(), v.gtValue(0)), 120),
});

/** Settings of any asset, whichever plugin cooks it. */
export const assetTable = v.object({
  skip: v.optional(v.boolean(), false),
  copy: v.optional(v.boolean(), false),
  platforms: v.optional(v.array(v.string())),
});
