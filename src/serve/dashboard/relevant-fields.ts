import type { Field } from '../protocol.ts';

/** `[keys, the key that they depend on, its values under which they matter]`. */
const CONDITIONS: [keys: RegExp, on: string, values: RegExp][] = [
  [/^texture\.basisu_/, 'compression', /basisu/],
  [/^texture\.astc_/, 'compression', /astc/],
  [/^texture\.(container|supercompression)$/, 'compression', /^(?!none$)/],
  [/^font\.range$/, 'output_format', /sdf$/],
  [/^font\.(size|max_size|padding|power_of_two|bmfont)$/, 'output_format', /sdf$|bitmap/],
];

/** Leaves out the details of a format that is not chosen, unless the asset sets them. */
export function relevantFields(table: string, fields: Field[]): Field[] {
  const values = new Map(fields.map(({ key, own, inherited }) => [key, String(own ?? inherited)]));
  return fields.filter(
    ({ key, own }) =>
      own !== undefined ||
      CONDITIONS.every(([keys, on, wanted]) => !keys.test(`${table}.${key}`) || wanted.test(values.get(on) ?? '')),
  );
}
