import * as v from 'valibot';

const bits = (low: number, high: number) => v.pipe(v.number(), v.integer(), v.minValue(low), v.maxValue(high));
const fraction = v.pipe(v.number(), v.gtValue(0), v.maxValue(1));

/** The switches with no default are on when `compression` is, which is of little use without them. */
export const meshSettings = v.object({
  compression: v.optional(v.picklist(['none', 'meshopt', 'draco']), 'none'),
  deduplicate: v.optional(v.boolean()),
  optimize: v.optional(v.boolean()),
  quantize: v.optional(v.boolean()),
  position_bits: v.optional(bits(8, 20), 14),
  normal_bits: v.optional(bits(6, 16), 8),
  uv_bits: v.optional(bits(8, 16), 13),
  generate_normals: v.optional(v.boolean(), false),
  generate_tangents: v.optional(v.boolean(), false),
  lod_levels: v.optional(
    v.pipe(
      v.array(fraction),
      v.minLength(1),
      v.maxLength(8),
      v.check((levels) => levels.every((level, i) => !(level >= levels[i - 1])), 'each level must be below the last'),
    ),
    [1],
  ),
  lod_max_error: v.optional(fraction, 0.05),
  embed_textures: v.optional(v.boolean(), false),
});

export const animationSettings = v.object({
  reduce_keys: v.optional(v.boolean()),
  max_error: v.optional(v.pipe(v.number(), v.minValue(0)), 0.0001),
  split: v.optional(v.boolean(), false),
});

export type MeshSettings = v.InferOutput<typeof meshSettings>;
export type AnimationSettings = v.InferOutput<typeof animationSettings>;

export function isOn(value: boolean | undefined, { compression }: MeshSettings): boolean {
  return value ?? compression !== 'none';
}
