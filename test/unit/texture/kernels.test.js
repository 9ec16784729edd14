import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { halfOf } from '../../../src/media/image/halve.ts';
import { toImage8 } from '../../../src/media/image/image.ts';
import { deflateAtOnce, zlibStream } from '../../../src/media/image/png-deflate.ts';
import { pngKernel } from '../../../src/media/image/png-kernel.ts';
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

function deflate(bytes, tries, pixelBytes = 4, stride = bytes.length) {
  const write = (to) =>
    pngKernel()
      .memoryUpTo(to + bytes.length)
      .set(bytes, to);
  const rows = { count: bytes.length / stride || 0, stride, pixelBytes, write };
  return Buffer.concat(zlibStream([deflateAtOnce(rows, tries)]));
}

/** Counts that grow like Fibonacci's numbers give a tree that is deeper than deflate allows. */
function skewed(random) {
  const bytes = [];
  for (let [byte, count, next] = [0, 1, 2]; byte < 18; [byte, count, next] = [byte + 1, next, count + next]) {
    for (let copy = 0; copy < count; copy++) bytes.splice(random.below(bytes.length + 1), 0, byte);
  }
  return Buffer.from(bytes);
}

test.each([0, 1, 8])('zlib inflates whatever is deflated with %i tries', (tries) => {
  const random = seeded(1);
  const inputs = Array.from({ length: 200 }, (_, index) => repetitive(random.below(2 ** (index % 19)), random));
  const special = [Buffer.alloc(2 ** 17, 255), random.bytes(2 ** 17), skewed(random), Buffer.alloc(0)];
  for (const bytes of [...inputs, ...special]) {
    expect(inflateSync(deflate(bytes, tries, 1 + random.below(8))).equals(bytes)).toBe(true);
  }
  expect(deflate(Buffer.alloc(100_000), tries).length).toBeLessThan(200);
});

test.each([5, 32767, 32768, 32769])('rows of %i bytes that repeat are deflated within the window', (stride) => {
  const row = seeded(4).bytes(stride);
  const bytes = Buffer.concat([row, row, row, row]);
  const deflated = deflate(bytes, 8, 4, stride);
  expect(inflateSync(deflated).equals(bytes)).toBe(true);
  if (stride === 32767) expect(deflated.length).toBeLessThan(1.1 * stride);
});

test('what was deflated before does not change the result', () => {
  const random = seeded(2);
  for (let length = 1; length < 3000; length += 37) {
    const bytes = repetitive(length, random);
    const tries = length % 2 ? 8 : 0;
    const first = deflate(bytes, tries);
    deflate(Buffer.concat([bytes, repetitive(5000, random)]), 8);
    expect(first.equals(deflate(bytes, tries))).toBe(true);
  }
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
