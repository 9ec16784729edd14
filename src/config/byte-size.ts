import * as v from 'valibot';

const SIZE = /^(\d+(?:\.\d+)?) *(?:([kmgt])(i?))?b$/i;

/** A number of bytes, or text such as `"1.5 MB"` or `"512 KiB"`. */
export const byteSize = v.pipe(
  v.union([v.number(), v.string()]),
  v.check((size) => (typeof size === 'number' ? size >= 0 : SIZE.test(size)), 'expected a size such as "500 MB"'),
  v.transform((size) => {
    if (typeof size === 'number') return size;
    const [, count, prefix, binary] = SIZE.exec(size) ?? [];
    return Math.round(
      Number(count) * (binary ? 1024 : 1000) ** (prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0),
    );
  }),
);
