import * as v from 'valibot';

const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));
/** Projects are shared between systems, so a backslash separates folders everywhere. */
const path = v.pipe(
  text,
  v.transform((value) => value.replaceAll('\\', '/')),
);
const command = v.pipe(v.array(text), v.nonEmpty('must name a program'));
const integer = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

export const packageTable = v.object({
  name: v.optional(v.pipe(text, v.regex(/^\P{Cc}*$/u, 'must be one line of text'))),
  version: v.optional(v.pipe(text, v.regex(/^\d[\w.+-]*$/, 'must be a version such as "1.2.0"')), '1.0.0'),
  id: v.optional(v.pipe(text, v.regex(/^[a-z]\w*(\.[a-z]\w*)+$/i, 'must be a name such as "com.example.game"'))),
  icon: v.optional(path),
  target: v.optional(text),
  entry: v.optional(path),
  include: v.optional(v.array(text), []),
  embedded: v.optional(v.boolean(), false),
  loose: v.optional(v.boolean(), false),
  zip: v.optional(v.boolean(), false),
  before: v.optional(v.array(command), []),
  after: v.optional(v.array(command), []),

  // Desktop
  arch: v.optional(v.picklist(['x64', 'arm64'])),
  window_width: v.optional(integer(1, 16384), 1280),
  window_height: v.optional(integer(1, 16384), 720),

  // C and C++
  command: v.optional(command),
  arguments: v.optional(v.array(v.string()), []),
  executable: v.optional(path),
  prebuilt: v.optional(path),
  sources: v.optional(v.array(path), []),
  generated_dir: v.optional(path, 'Generated'),
  scripts_dir: v.optional(path),
  embedding: v.optional(v.picklist(['auto', 'incbin', 'bytes']), 'auto'),
  strip: v.optional(v.boolean(), true),

  // Python
  python: v.optional(path),
  dependencies: v.optional(v.array(v.pipe(text, v.regex(/^[^-]/, 'must be a requirement, not an option'))), []),
  wheels_dir: v.optional(path),
  vendor: v.optional(v.array(path), []),
  extensions: v.optional(v.array(path), []),

  // Android
  version_code: v.optional(integer(1, 2_100_000_000), 1),
  orientation: v.optional(v.picklist(['any', 'landscape', 'portrait']), 'any'),
  permissions: v.optional(v.array(v.pipe(text, v.regex(/^[\w.]+$/, 'must be a name such as "INTERNET"'))), []),
  keystore: v.optional(path),
  key_alias: v.optional(text),
  gradle_dir: v.optional(path),

  // Consoles
  author: v.optional(text),
  description: v.optional(text),
  launcher: v.optional(command),
});

export type PackageTable = v.InferOutput<typeof packageTable>;
