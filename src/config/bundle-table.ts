import * as v from 'valibot';

const patterns = v.array(v.string());
// A group's name becomes part of a file name and of a URL.
const groupName = v.pipe(v.string(), v.regex(/^[\w-]+$/, 'a group is named with letters, digits, "_" and "-"'));
const differInMoreThanCase = (names: string[]) =>
  new Set(names.map((name) => name.toLowerCase())).size === names.length;

export const bundleTable = v.object({
  /** Where `kiln bundle` writes without `-o`. */
  output: v.optional(v.string(), 'build/assets.kpak'),
  /** Where `forge-pipeline bundle` writes without `-o`. As in Forge, it is relative to the working folder. */
  bundle_dir: v.optional(v.string()),
  /** 0 stores everything. Each format has its own default. */
  level: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(22))),
  /** Patterns of source paths by group name. */
  groups: v.optional(
    v.pipe(
      v.record(groupName, patterns),
      v.check((groups) => differInMoreThanCase(Object.keys(groups)), 'two groups differ only in letter case'),
    ),
    {},
  ),
  /** Patterns of source paths. If there are any, only these assets and what they depend on are shipped. */
  roots: v.optional(patterns, []),
});

export type BundleTable = v.InferOutput<typeof bundleTable>;
