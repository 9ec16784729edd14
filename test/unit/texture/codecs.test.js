import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { encodeBmp } from '../../../src/media/image/bmp.ts';
import { decodeImage } from '../../../src/media/image/decode.ts';
import { encodePng } from '../../../src/media/image/png.ts';
import { probeImage } from '../../../src/media/image/probe.ts';
import { mutate, seeded } from '../../support/random.js';
import { animation, cook, fromFile, fromPng, paint, photo, pixelAt, toPng, toSharp, toTga } from './images.js';

const RED = [255, 0, 0, 255];
const BLUE = [0, 0, 255, 255];
const small = photo(24, 16);
const svg =
  '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"><rect width="1.5" height="2" fill="red"/></svg>';

const samples = {
  'a.png': toPng(small),
  'a.jpg': await toSharp(small).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
  'progressive.jpg': await toSharp(small).jpeg({ progressive: true }).toBuffer(),
  'a.webp': await toSharp(small).webp().toBuffer(),
  'a.avif': await toSharp(small).avif({ effort: 0 }).toBuffer(),
  'a.gif': await animation().gif().toBuffer(),
  'a.tiff': await toSharp(small).tiff({ compression: 'lzw' }).toBuffer(),
  'pages.tiff': await animation().tiff({ compression: 'none' }).toBuffer(),
  'a.svg': Buffer.from(svg),
  'a.bmp': Buffer.from(encodeBmp(small)),
  'a.tga': toTga({ width: 24, height: 16 }, small.data),
  'rle.tga': toTga({ type: 10, width: 4, height: 4 }, [0x87, 1, 2, 3, 4, 0x01, ...Array(8).fill(9), 0x85, 5, 6, 7, 8]),
};

test.each([
  ['one pixel', paint(1, 1, () => [1, 2, 3, 4]), {}],
  ['a small photograph', photo(33, 7), {}],
  ['a photograph of several strips', photo(701, 1100), {}],
  ['flat art of several strips', paint(600, 900, (x, y) => [x & 224, y & 224, 7, (x * y) & 128]), {}],
  ['white, which tests the checksum most', paint(1200, 600, () => [255, 255, 255]), {}],
  ['grey with alpha', paint(300, 300, (x, y) => [x, x, x, y]), { grey: true }],
  ['16-bit colour', paint(200, 150, (x, y) => [x * 301, y * 401, x * y, 9], Uint16Array), {}],
  ['16-bit grey', paint(300, 300, (x, y) => Array(3).fill(x * y), Uint16Array), { grey: true }],
  ['a noisy ramp, where every Paeth case occurs', paint(256, 300, (x, y) => [x + y, x * y, x ^ y, 254 - x]), {}],
  ['the best effort', photo(90, 2), { effort: 'best' }],
])('the PNG writer keeps every sample of %s', async (_, image, options) => {
  const { width, height, data } = fromPng(await encodePng(image, options));
  expect([width, height]).toEqual([image.width, image.height]);
  expect(data.findIndex((value, at) => value !== image.data[at])).toBe(-1);
});

test.each([
  ['top-down', { flags: 0x28 }, [0, 0]],
  ['bottom-up', { flags: 0x08 }, [0, 1]],
  ['right-to-left', { flags: 0x38 }, [1, 0]],
  ['bottom-up and right-to-left', { flags: 0x18 }, [1, 1]],
])('a %s RLE TGA comes out upright', async (_, header, [x, y]) => {
  const tga = toTga({ type: 10, width: 2, height: 2, ...header }, [0, 0, 0, 255, 255, 0x82, 255, 0, 0, 255]);
  const image = fromPng((await cook('a.tga', tga)).files['a.png']);
  expect([pixelAt(image, x, y), pixelAt(image, 1 - x, y), pixelAt(image, x, 1 - y)]).toEqual([RED, BLUE, BLUE]);
});

test('a TGA that pads its pixels with zeros is opaque, but undeclared alpha is kept', async () => {
  const alphaOf = async (alpha) =>
    (await decodeImage(toTga({ width: 1, height: 1, flags: 0 }, [1, 2, 3, alpha]), '.tga')).data[3];
  expect([await alphaOf(0), await alphaOf(40)]).toEqual([255, 40]);
});

test('a JPEG with an EXIF rotation is upright, and by default loses nothing', async () => {
  const halves = paint(32, 16, (x) => (x < 16 ? RED : BLUE));
  const jpeg = await toSharp(halves).withMetadata({ orientation: 6 }).jpeg({ quality: 100 }).toBuffer();
  const image = fromPng((await cook('a.jpg', jpeg, { output_format: 'png' })).files['a.png']);
  expect([image.width, image.height]).toEqual([16, 32]);
  expect(pixelAt(image, 8, 4)[0]).toBeGreaterThan(250);
  expect(pixelAt(image, 8, 28)[2]).toBeGreaterThan(250);

  for (const output_format of ['jpg', 'webp']) {
    const name = `a.${output_format}`;
    const { files } = await cook('a.jpg', jpeg, { output_format });
    expect(await probeImage(files[name], name)).toMatchObject({ width: 16, height: 32, turned: false });
  }
  const kept = await cook('a.jpg', jpeg);
  expect(kept).toMatchObject({ names: ['a.png'], meta: { width: 16, height: 32, format: 'png' }, warnings: [] });
  expect(fromPng(kept.files['a.png']).data).toEqual(await sharp(jpeg).rotate().ensureAlpha().raw().toBuffer());
  expect((await cook('a.jpg', jpeg, { reader: 'gltf' })).files).toEqual({ 'a.jpg': jpeg });
});

test.each(['any', 'gltf'])('by default a CMYK JPEG becomes an RGB PNG, for the reader "%s"', async (reader) => {
  const inks = toSharp(paint(8, 8, () => [180, 70, 60])).withIccProfile('cmyk');
  const jpeg = await inks.jpeg().toBuffer();
  const { files } = await cook('a.jpg', jpeg, { reader });
  expect(fromPng(files['a.png']).data).toEqual((await fromFile(jpeg)).data);
});

test('a colour profile is applied to colour, and never to data or for glTF', async () => {
  const png = await toSharp(paint(4, 4, () => [200, 40, 40]))
    .withIccProfile('p3')
    .png()
    .toBuffer();
  const stored = pixelAt(fromPng(png), 0, 0);
  const cooked = async (settings) =>
    pixelAt(fromPng((await cook('a.png', png, { max_size: 2, ...settings })).files['a.png']), 0, 0);
  expect(stored[0]).toBeLessThan(190);
  for (const [channel, value] of (await cooked({})).entries())
    expect(Math.abs(value - [200, 40, 40, 255][channel])).toBeLessThan(3);
  expect(await cooked({ role: 'data' })).toEqual(stored);
  expect(await cooked({ reader: 'gltf' })).toEqual(stored);
});

test('an SVG is drawn anew at each scale', async () => {
  const { files } = await cook('a.svg', samples['a.svg'], { scales: [1, 4] });
  const large = fromPng(files['a@4x.png']);
  expect([large.width, pixelAt(large, 5, 0), pixelAt(large, 6, 0)[3]]).toEqual([16, RED, 0]);
});

test.each([
  [
    'symbols and no size',
    '<svg xmlns="http://www.w3.org/2000/svg"><symbol id="a"><path d="M0 0h9v9z"/></symbol></svg>',
  ],
  [
    'a byte-order mark and a long comment',
    `\ufeff<?xml version="1.0"?>\r\n<!-- ${'licence '.repeat(900)}-->\r\n${svg}`,
  ],
  ['a huge canvas', '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90000 90000"/>'],
])('an SVG with %s is shipped', async (_, text) => {
  expect((await cook('a.svg', Buffer.from(text))).files).toEqual({ 'a.svg': Buffer.from(text) });
});

test.each(Object.keys(samples))('%s cut short is refused, even where it would be passed through', async (name) => {
  const bytes = samples[name];
  const settings = name === 'a.bmp' ? { output_format: 'bmp' } : {};
  await cook(name, bytes, settings);
  for (const length of [0, 3, 20, bytes.length >> 1, bytes.length - 3]) {
    await expect(cook(name, bytes.subarray(0, length), settings), `${length} bytes`).rejects.toThrow(KilnError);
  }
});

test.each(Object.keys(samples))('damage to %s gives an image or a named error', async (name) => {
  const random = seeded(name.length);
  for (let round = 0; round < 120; round++) {
    const bytes = mutate(samples[name], random);
    const result = await decodeImage(bytes, name.slice(name.indexOf('.')), { firstFrame: true }).catch(
      (error) => error,
    );
    if (result instanceof Error) expect(result, result.stack).toBeInstanceOf(KilnError);
    else expect(result.data.length).toBe(result.width * result.height * 4);
  }
});

test('a flipped bit and an absurd size are each named', async () => {
  const flipped = Buffer.from(samples['a.png']);
  flipped[60] ^= 1;
  await expect(cook('a.png', flipped)).rejects.toThrow('fails its checksum');

  const huge = Buffer.from(samples['a.png']);
  huge.writeUInt32BE(70000, 16);
  huge.writeUInt32BE(70000, 20);
  huge.writeUInt32BE(crc32(huge.subarray(12, 29)), 29);
  await expect(cook('a.png', huge)).rejects.toThrow('70000×70000, over the limit');
});
