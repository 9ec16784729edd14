import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { halfOf } from '../../../src/media/image/halve.ts';
import { toImage8 } from '../../../src/media/image/image.ts';
import { deflateQuickly } from '../../../src/media/image/png-deflate.ts';
import { resizeImage } from '../../../src/media/image/resize.ts';
import { seeded } from '../../support/random.js';

/** Noise, with repeats of every length and distance. */
function repetitive(length, random) {
  const bytes = random.bytes(length);
  for (let at = 1; at < length; at += random.below(8)) {
    const distance = 1 + random.below(Math.min(at, 2 ** random.below(18)));
    for (let count = random.below(2 ** random.below(10)); count > 0 && at < length; count--, at++) {
      bytes[at] = bytes[at - distance];
    }
  }
  return bytes;
}

test('zlib inflates whatever is deflated quickly', () => {
  const random = seeded(1);
  const inputs = Array.from({ length: 120 }, (_, index) => repetitive(random.below(2 ** (index % 18)), random));
  for (const bytes of [...inputs, Buffer.alloc(2 ** 17, 255), random.bytes(2 ** 17).map((byte) => byte | 192)]) {
    expect(inflateSync(deflateQuickly(bytes)).equals(bytes)).toBe(true);
  }
  expect(deflateQuickly(Buffer.alloc(10_000)).length).toBeLessThan(200);
});

test('what was deflated before does not change the result', () => {
  const random = seeded(2);
  const bytes = repetitive(999, random);
  const first = Buffer.from(deflateQuickly(bytes));
  deflateQuickly(Buffer.concat([bytes, repetitive(5000, random)]));
  expect(first.equals(deflateQuickly(bytes))).toBe(true);
});

test.each(['color', 'data'])('halving 8-bit %s agrees with the general filter, for odd and even sides', (role) => {
  const random = seeded(3);
  const sizes = [1, 2, 3, 8, 11].flatMap((width) => [2, 5, 1].map((height) => [width + Number(height === 1), height]));
  for (const [width, height] of [...sizes, [1001, 151], [1000, 150]]) {
    const data = repetitive(width * height * 4, random);
    const wide = { width, height, data: Uint16Array.from(data, (sample) => sample * 257) };
    const expected = toImage8(resizeImage(wide, halfOf(wide), { role })).data;
    const actual = resizeImage({ width, height, data }, halfOf(wide), { role }).data;
    expect(actual).toHaveLength(expected.length);
    expect(actual.findIndex((sample, at) => Math.abs(sample - expected[at]) > 1)).toBe(-1);
  }
});
