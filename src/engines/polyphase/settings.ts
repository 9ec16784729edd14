import * as v from 'valibot';
import { FILTERS, WRAP_MODES } from '../../media/console/formats.ts';
import { PLATFORMS } from './platforms.ts';

/** In the order of the numbers that a texture stores. */
export const TEXTURE_FORMATS = ['la4', 'rgb565', 'rgba8', 'cmpr', 'rgba5551'] as const;

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

/** `[oct]`: how each asset is cooked. */
export const octSettings = v.object({
  platform: v.optional(v.picklist(PLATFORMS), 'linux'),
  /** The game's folder in a package: `name` in the `.octp`. */
  project: v.optional(v.string(), ''),
  /** Asset classes that the game or its addons define in C++. */
  classes: v.optional(v.array(v.pipe(v.string(), v.regex(/^\w{1,31}$/, 'must be the name of a class'))), []),
  /** `LqMaxTextureSize` in Config.ini. */
  console_max_size: v.optional(whole(0, 65536), 0),
  /** `LqEnableMipMaps` in Config.ini. */
  console_mipmaps: v.optional(v.boolean(), true),
  effort: v.optional(v.picklist(['fast', 'best']), 'fast'),

  // The rest is for raw images, models and sounds. An editor file carries its own properties.
  import: v.optional(v.boolean(), true),
  /** Scripts can read a raw file by its path, so Polyphase ships it. */
  keep_source: v.optional(v.boolean(), true),
  name: v.optional(v.pipe(v.string(), v.regex(/^[^\p{Cc}/\\,.][^\p{Cc}/\\,]*$/u, 'must be a file name with no comma'))),
  /** Requested by the plan: the source that already has this one's name. */
  name_taken_by: v.optional(v.string()),
  format: v.optional(v.picklist(TEXTURE_FORMATS), 'rgba8'),
  filter: v.optional(v.picklist(FILTERS), 'linear'),
  wrap: v.optional(v.picklist(WRAP_MODES), 'repeat'),
  mipmaps: v.optional(v.boolean(), true),
  srgb: v.optional(v.boolean(), true),
  force_high_quality: v.optional(v.boolean(), false),
  downsample: v.optional(whole(1, 16), 1),
  compress: v.optional(v.boolean(), false),
  apply_transforms: v.optional(v.boolean(), true),
  triangle_collision: v.optional(v.boolean(), false),
});

export type OctSettings = v.InferOutput<typeof octSettings>;

/** `[polyphase]`: how the game is packaged. Build profiles fill it in. */
export const polyphaseTable = v.object({
  /** The name of the `.octp`. */
  project_file: v.optional(v.string()),
  static_content: v.optional(v.boolean(), false),
  content_pak: v.optional(v.boolean(), false),
  /** Empty is `Packaged/<Platform>`. */
  output_directory: v.optional(v.string(), ''),
  /** Whether the game is scripts alone, run by the engine's own program. Without it, the project's files decide. */
  standalone: v.optional(v.boolean()),
  steam_app_id: v.optional(whole(1, 2 ** 32 - 1), 480),
  docker: v.optional(v.boolean(), false),
  docker_image: v.optional(
    v.pipe(v.string(), v.regex(/^\w\S*$/, 'must be the name of an image')),
    'polyphase-engine/polyphase-engine-linux:dev',
  ),
});

export type PolyphaseTable = v.InferOutput<typeof polyphaseTable>;
