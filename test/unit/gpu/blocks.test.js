import { expect, test } from 'vitest';
import { encodeBlocks } from '../../../src/media/gpu/blocks.ts';
import { batchStrips } from '../../../src/media/gpu/strips.ts';
import { seeded } from '../../support/random.js';
import { paint } from '../../support/textures.js';

const FORMATS = ['bc1', 'bc1a', 'bc3', 'bc4', 'bc5', 'bc7', 'etc1', 'etc2'];

/** Flat, smooth, noisy, cut-out and repeated blocks, mixed so that the four lanes differ. */
function patchwork(width, height) {
  const random = seeded(1);
  const kinds = [
    () => [10, 200, 31],
    (x, y) => [x * 3, y * 2, x + y],
    () => [...random.bytes(3)],
    () => [...random.bytes(4)],
    (x, y) => [250, x, 0, (x + y) % 3 ? 255 : 0],
  ];
  const chosen = Array.from({ length: 997 }, () => random.pick(kinds));
  return paint(width, height, (x, y) => chosen[((y >> 2) * 31 + (x >> 2)) % 997](x % 64, y % 64));
}

test.each(FORMATS)('a %s block depends on its own pixels alone', (format) => {
  const image = patchwork(70, 42);
  const alone = [];
  for (let top = 0; top < image.height; top += 4) {
    for (let left = 0; left < image.width; left += 4) {
      const at = (x, y) =>
        (Math.min(top + y, image.height - 1) * image.width + Math.min(left + x, image.width - 1)) * 4;
      alone.push(
        encodeBlocks(
          paint(4, 4, (x, y) => image.data.subarray(at(x, y), at(x, y) + 4)),
          format,
        ),
      );
    }
  }
  expect(Buffer.from(encodeBlocks(image, format)).equals(Buffer.concat(alone))).toBe(true);
});

test.each(FORMATS)('strips of the widest %s image join into the whole', (format) => {
  const image = patchwork(16384, 9);
  const strips = batchStrips([image], 4, 1000).flat();
  expect(strips.map((strip) => strip.image.height)).toEqual([4, 4, 1]);
  const joined = Buffer.concat(strips.map((strip) => encodeBlocks(strip.image, format)));
  expect(joined.equals(encodeBlocks(image, format))).toBe(true);
});

test('an image wider than a GPU takes is refused', () => {
  expect(() =>
    encodeBlocks(
      paint(16385, 1, () => [0]),
      'bc7',
    ),
  ).toThrow(/at most 16384/);
});

test('small mips travel in one batch', () => {
  const chain = [64, 32, 16, 8].map((side) => paint(side, side, () => [0]));
  const batches = batchStrips(chain, 6, 2048).map((batch) => batch.map(({ source, image }) => [source, image.height]));
  expect(batches).toEqual([
    [[0, 30]],
    [[0, 30]],
    [
      [0, 4],
      [1, 32],
      [2, 16],
      [3, 8],
    ],
  ]);
});
