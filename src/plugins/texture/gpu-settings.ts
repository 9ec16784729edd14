import * as v from 'valibot';
import { ASTC_BLOCK_SIZES } from '../../media/gpu/formats.ts';

const COMPRESSIONS = ['basisu', 'astc', 'bc1', 'bc3', 'bc4', 'bc5', 'bc7', 'etc1', 'etc2'] as const;
const between = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

/** The keys of `[texture]` that concern GPU formats. */
export const gpuEntries = {
  compression: v.optional(v.union([v.picklist(['none', ...COMPRESSIONS]), v.array(v.picklist(COMPRESSIONS))]), 'none'),
  effort: v.optional(v.picklist(['fast', 'best']), 'fast'),
  container: v.optional(v.picklist(['ktx2', 'dds', 'astc']), 'ktx2'),
  supercompression: v.optional(v.picklist(['zstd', 'none']), 'zstd'),
  basisu_format: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(['uastc', 'etc1s'])), 'uastc'),
  basisu_quality: v.optional(between(1, 255), 128),
  astc_block_size: v.optional(v.picklist(ASTC_BLOCK_SIZES), '6x6'),
  /** When it is not set, `effort` decides. */
  astc_quality: v.optional(v.picklist(['fastest', 'fast', 'medium', 'thorough', 'exhaustive'])),
};

export type GpuSettings = v.InferOutput<v.ObjectSchema<typeof gpuEntries, undefined>>;
export type Compression = (typeof COMPRESSIONS)[number];

/** The compressions that the settings ask for, each once. Empty for `none`. */
export function compressionsOf({ compression }: Pick<GpuSettings, 'compression'>): Compression[] {
  return compression === 'none' ? [] : [...new Set([compression].flat())];
}

/** The same, but `none` counts as one: it gives uncompressed pixels in the container. */
export function codingsOf(settings: Pick<GpuSettings, 'compression'>): (Compression | 'none')[] {
  const compressions = compressionsOf(settings);
  return compressions.length > 0 ? compressions : ['none'];
}

/** What follows the stem for each compression: `.ktx2` for one, `.bc7.ktx2` and `.astc.ktx2` for several. */
export function gpuExtensions(settings: Pick<GpuSettings, 'compression' | 'container'>): string[] {
  const compressions = compressionsOf(settings);
  return compressions.map((name) => `${compressions.length > 1 ? `.${name}` : ''}.${settings.container}`);
}
