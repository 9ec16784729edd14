import * as v from 'valibot';
import { compressionsOf, gpuEntries } from './gpu-settings.ts';

const between = (low: number, high: number) => v.pipe(v.number(), v.minValue(low), v.maxValue(high));
const percent = v.pipe(between(1, 100), v.integer());
const FORMATS = ['keep', 'png', 'jpg', 'jpeg', 'webp', 'avif', 'bmp'] as const;

export const textureSettings = v.object({
  output_format: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(FORMATS)), 'keep'),
  quality: v.optional(percent, 76),
  jpg_quality: v.optional(percent, 90),
  lossless: v.optional(v.boolean(), false),
  ...gpuEntries,
  /** Keeps lossy coding away from the images that it would ruin. */
  spare: v.optional(v.boolean(), false),
  /** 0 is no limit. */
  max_size: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)), 0),
  scales: v.optional(
    v.pipe(
      v.array(between(1 / 64, 16)),
      v.minLength(1),
      v.check((scales) => new Set(scales).size === scales.length, 'a scale is listed twice'),
    ),
    [1],
  ),
  generate_mipmaps: v.optional(v.boolean(), false),
  filter: v.optional(v.picklist(['smooth', 'nearest']), 'smooth'),
  role: v.optional(v.picklist(['auto', 'color', 'data', 'normal']), 'auto'),
  /** Forge's way to say `role = "normal"`. */
  normal_map: v.optional(v.boolean()),
  /** 0 is no alpha test. */
  alpha_cutoff: v.optional(between(0, 1), 0),
  alpha_bleed: v.optional(v.boolean(), false),
  premultiply: v.optional(v.boolean(), false),
  bit_depth: v.optional(v.picklist(['keep', 8]), 'keep'),
  frames: v.optional(v.picklist(['all', 'first']), 'all'),
  /**
   * Requested by the asset that refers to the image. `gltf` gives one PNG, JPEG, WebP or Basis KTX2 file.
   * `sheet` gives one plain image of the source's size, for files that address it in pixels.
   */
  reader: v.optional(v.picklist(['any', 'gltf', 'sheet']), 'any'),
});

export type TextureSettings = v.InferOutput<typeof textureSettings>;

/** Mips that were meant for a GPU container do not become loose files. */
export function withoutCompression(settings: TextureSettings): TextureSettings {
  if (compressionsOf(settings).length === 0) return settings;
  return { ...settings, compression: 'none', generate_mipmaps: false };
}

/** The settings, less whatever `lossless` forbids or the image's reader could not load. */
export function effectiveSettings(requested: TextureSettings): TextureSettings {
  const settings = requested.lossless ? withoutCompression(requested) : requested;
  if (settings.reader === 'any') return settings;
  if (settings.reader === 'sheet') {
    return { ...settings, max_size: 0, scales: [1], generate_mipmaps: false, compression: 'none' };
  }
  const compressed = compressionsOf(settings).length > 0;
  return {
    ...settings,
    scales: [1],
    premultiply: false,
    frames: 'first',
    compression: compressed ? 'basisu' : 'none',
    container: 'ktx2',
    // A GPU cannot make the mips of a compressed texture, and glTF has no way to name loose ones.
    generate_mipmaps: compressed,
  };
}
