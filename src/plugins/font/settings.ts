import * as v from 'valibot';
import { parseRange } from '../../media/font/charset.ts';

const whole = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const oneOrMany = <Item extends v.GenericSchema<string>>(item: Item) => v.union([item, v.array(item)]);

const charsetPart = v.pipe(
  v.string(),
  v.check(
    (text) => text === 'all' || parseRange(text) !== undefined,
    'expected "ascii", "latin1", "all" or a range such as "U+0400-04FF"; plain text goes in "characters"',
  ),
);

export const fontSettings = v.object({
  output_format: v.optional(v.picklist(['keep', 'msdf', 'mtsdf', 'sdf', 'bitmap', 'woff2']), 'keep'),
  size: v.optional(whole(4, 1024), 48),
  range: v.optional(whole(2, 128), 4),
  charset: v.optional(oneOrMany(charsetPart)),
  characters: v.optional(v.string()),
  text_files: v.optional(oneOrMany(v.string()), []),
  fallback: v.optional(oneOrMany(v.string()), []),
  axes: v.optional(v.record(v.string(), v.pipe(v.number(), v.finite())), {}),
  kerning: v.optional(v.boolean(), true),
  max_size: v.optional(whole(16, 16_384), 2048),
  padding: v.optional(whole(0, 64), 2),
  power_of_two: v.optional(v.boolean(), false),
  bmfont: v.optional(v.picklist(['auto', 'text', 'xml', 'none']), 'auto'),
});

export type FontSettings = v.InferOutput<typeof fontSettings>;
