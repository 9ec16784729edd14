import { expect, test } from 'vitest';
import { seal, unseal } from '../../../src/cache/store.ts';

test('a table with any character as a key comes back from the cache as it went in', () => {
  const table = Object.fromEntries(Array.from({ length: 256 }, (_, code) => [String.fromCharCode(code), `${code}`]));
  const value = { table, samples: Float32Array.of(1, -0), odd: Number.NaN };
  expect(unseal('key', Buffer.concat(seal('key', value)))).toEqual({ value });
});

test('an entry opens only under its own key, whatever the lengths of both', () => {
  for (const key of ['k', 'é'.repeat(16), 'a'.repeat(64)]) {
    for (const length of [3, 2 ** 19]) {
      const entry = Buffer.concat(seal(key, new Uint8Array(length)));
      expect(unseal(key, entry).value).toHaveLength(length);
      expect(unseal(`${key}x`, entry)).toBeUndefined();
    }
  }
});
