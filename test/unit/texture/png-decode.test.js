import { constants, deflateSync, inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { decodeImage } from '../../../src/media/image/decode.ts';
import { decodeUsualPng } from '../../../src/media/image/png-decode.ts';
import { IDAT, pngChunks } from '../../../src/media/image/png-info.ts';
import { mutate, seeded } from '../../support/random.js';
import { chunk } from './images.js';

const random = seeded(3);

/** Noise, with runs that repeat the pixels to the left or above, as drawings do. */
function drawing(width, height) {
  const data = random.bytes(width * height * 4);
  for (let at = 4; at < data.length; at += 4 * random.below(9)) {
    const distance = Math.min(at, random.pick([1, 2, 3, 4, 7, 12, 15, 16, width * 4, width * 4]));
    for (const end = Math.min(data.length, at + 4 * random.below(90)); at < end; at++) data[at] = data[at - distance];
  }
  return { width, height, data };
}

const streamOf = (file) =>
  Buffer.concat([...pngChunks(file)].flatMap(({ type, data }) => (type === IDAT ? [data] : [])));

/** The same file with another zlib stream, which is cut into two chunks. */
function withStream(file, stream, ...before) {
  const halves = [stream.subarray(0, 5), stream.subarray(5)].map((half) => chunk('IDAT', half));
  return Buffer.concat([file.subarray(0, 33), ...before, ...halves, file.subarray(-12)]);
}

const isSame = (decoded, file) => Buffer.compare(decoded.data, PNG.sync.read(file).data) === 0;

test.each([2, 6])('every row filter of colour type %i decodes as pngjs decodes it', (colorType) => {
  for (const width of [1, 2, 3, 4, 5, 31, 64]) {
    for (const filterType of [0, 1, 2, 3, 4, -1]) {
      const image = drawing(width, 1 + random.below(40));
      const file = PNG.sync.write(image, { colorType, filterType });
      expect(isSame(decodeUsualPng(file, image), file), `width ${width}, filter ${filterType}`).toBe(true);
    }
  }
});

test('stored, fixed and dynamic blocks decode, whichever way zlib makes them', () => {
  const image = drawing(301, 200);
  const file = PNG.sync.write(image, { filterType: 0 });
  const strategies = [constants.Z_FIXED, constants.Z_RLE, constants.Z_HUFFMAN_ONLY].map((strategy) => ({ strategy }));
  for (const options of [{ level: 0 }, { level: 1 }, { level: 9 }, { memLevel: 1 }, ...strategies]) {
    const recoded = withStream(file, deflateSync(inflateSync(streamOf(file)), options));
    expect(isSame(decodeUsualPng(recoded, image), file), JSON.stringify(options)).toBe(true);
  }
});

test('damaged pixel data under a good chunk checksum never decodes to other pixels', () => {
  const image = drawing(40, 40);
  const file = PNG.sync.write(image);
  const results = Array.from({ length: 3000 }, () =>
    decodeUsualPng(withStream(file, mutate(streamOf(file), random)), image),
  );
  expect(results.filter((decoded) => decoded && !isSame(decoded, file))).toEqual([]);
  expect(results.filter(Boolean).length).toBeLessThan(100);
});

test('a colour that tRNS makes clear is clear, and a stream that is cut short is an error', async () => {
  const file = PNG.sync.write(
    { width: 2, height: 1, data: Buffer.from([1, 2, 3, 255, 4, 5, 6, 255]) },
    { colorType: 2 },
  );
  const keyed = withStream(file, streamOf(file), chunk('tRNS', Buffer.from([0, 1, 0, 2, 0, 3])));
  expect([...(await decodeImage(keyed, '.png')).data]).toEqual([1, 2, 3, 0, 4, 5, 6, 255]);
  await expect(decodeImage(withStream(file, streamOf(file).subarray(0, 6)), '.png')).rejects.toThrow('cannot be read');
});

test('a PNG that breaks the format is left to the general decoder', () => {
  const image = drawing(8, 8);
  const file = PNG.sync.write(image);
  const stream = streamOf(file);
  const note = chunk('tEXt', Buffer.from('a\0b'));
  const withMethod = (at, method) => Buffer.from(file).fill(method, at, at + 1);
  const broken = [
    withMethod(26, 1),
    withMethod(27, 64),
    withStream(file, Buffer.from(stream).fill(0x79, 0, 1)),
    withStream(file, stream, chunk('CgBI', Buffer.alloc(4))),
    withStream(file, stream.subarray(3), chunk('IDAT', stream.subarray(0, 3)), note),
  ];
  expect(broken.filter((bytes) => decodeUsualPng(bytes, image))).toEqual([]);
  expect(isSame(decodeUsualPng(withStream(file, stream, note), image), file)).toBe(true);
});

test('a PNG that turns to zeros is refused at its first bad chunk', async () => {
  const file = Buffer.concat([PNG.sync.write(drawing(8, 8)).subarray(0, 33), Buffer.alloc(2 ** 16)]);
  await expect(decodeImage(file, '.png')).rejects.toThrow('the chunk at byte 33 fails its checksum');
});
