import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { encodeBand, joinBands } from '../../../src/media/image/png-bands.ts';
import { seeded } from '../../support/random.js';

test('bands that were filtered in different ways join into one valid PNG', async () => {
  const random = seeded(1);
  const width = 400;
  const band = (height, sample) => ({
    width,
    height,
    data: new Uint8Array(width * height * 4).map((_, at) => sample(at)),
  });
  const smooth = (at) => (at % (width * 4)) / 7 + at / (width * 4) + random.below(2);
  const bands = [band(1, () => 0), band(100, smooth), band(100, smooth), band(90, () => random.below(256))];
  const png = Buffer.from(
    joinBands({ width, height: 291 }, await Promise.all(bands.map((pixels) => encodeBand(pixels)))),
  );
  expect(PNG.sync.read(png).data.equals(Buffer.concat(bands.map(({ data }) => data)))).toBe(true);
  // Unlike pngjs, zlib checks the stream's checksum.
  const rows = inflateSync(png.subarray(png.indexOf('IDAT') + 4, -16));
  expect([101, 102].map((row) => rows[row * (width * 4 + 1)])).toEqual([0, 4]);
});
