import { expect, test } from 'vitest';
import { resizeImage } from '../../../src/media/image/resize.ts';
import { seeded } from '../../support/random.js';
import { cook, fromPng, paint, pixelAt, toPng } from './images.js';

const grey = (value) => [value, value, value];
const checker = (size) => toPng(paint(size, size, (x, y) => grey((x + y) % 2 ? 255 : 0)));
const MIPS = { generate_mipmaps: true };

test.each([
  ['color', 188],
  ['data', 128],
])('black and white halved as %s give %i', async (role, expected) => {
  const { files } = await cook('a.png', checker(2), { ...MIPS, role });
  expect(pixelAt(fromPng(files['a_mip1.png']), 0, 0)).toEqual([...grey(expected), 255]);
  const scaled = await cook('a.png', checker(8), { max_size: 2, role });
  expect(pixelAt(fromPng(scaled.files['a.png']), 1, 1)).toEqual([...grey(expected), 255]);
});

test.each([Uint8Array, Uint16Array])('a flat colour keeps its value at any size (%o)', (Samples) => {
  for (let value = 0; value < 256; value++) {
    const image = paint(6, 6, () => [value, 255 - value, 1, 77], Samples);
    for (const side of [1, 3, 4, 9]) {
      expect(pixelAt(resizeImage(image, { width: side, height: side }), side - 1, 0)).toEqual(pixelAt(image, 0, 0));
    }
  }
});

test('the fast halving agrees with the general filter', () => {
  const random = seeded(1);
  const image = paint(16, 16, () => [...random.bytes(3), random.pick([0, 0, 9, 255])]);
  // Repeating each row leaves the averages as they were, and takes the general path.
  const tall = paint(16, 32, (x, y) => pixelAt(image, x, y >> 1));
  for (const role of ['color', 'data']) {
    const [fast, general] = [image, tall].map((source) => resizeImage(source, { width: 8, height: 8 }, { role }).data);
    expect(Math.max(...fast.map((value, at) => Math.abs(value - general[at])))).toBeLessThanOrEqual(1);
  }
});

test('an odd side loses no column', async () => {
  const { files } = await cook('a.png', toPng(paint(3, 1, (x) => grey(x === 2 ? 255 : 0))), { ...MIPS, role: 'data' });
  expect(pixelAt(fromPng(files['a_mip1.png']), 0, 0)[0]).toBe(85);
});

test.each([
  ['thin random blades', (random) => () => random() < 0.3],
  ['regular stripes', () => (x) => x % 10 < 3],
])('a cut-out of %s keeps its coverage in each mip', async (_, pattern) => {
  const isSolid = pattern(seeded(2));
  const png = toPng(paint(64, 64, (x) => [0, 200, 0, isSolid(x) ? 255 : 0]));
  const passing = (bytes) => {
    const { data } = fromPng(bytes);
    return data.filter((alpha, at) => at % 4 === 3 && alpha >= 128).length / (data.length / 4);
  };
  const { files } = await cook('leaf.png', png, { ...MIPS, alpha_cutoff: 0.5 });
  for (const mip of [1, 2, 3, 4])
    expect(Math.abs(passing(files[`leaf_mip${mip}.png`]) - passing(png))).toBeLessThan(0.035);
  expect(passing((await cook('leaf.png', png, MIPS)).files['leaf_mip4.png'])).toBe(0);
});

test.each([8, 5])('a sprite scaled to %i takes no dark fringe from its clear surroundings', async (max_size) => {
  const sprite = paint(16, 16, (x, y) => (Math.hypot(x - 8, y - 8) < 5 ? [255, 200, 0] : [0, 0, 0, 0]));
  const { data } = fromPng((await cook('a.png', toPng(sprite), { max_size })).files['a.png']);
  const pixels = Array.from({ length: data.length / 4 }, (_, index) => [...data.subarray(index * 4, index * 4 + 4)]);
  expect(pixels.some(([, , , alpha]) => alpha > 0 && alpha < 255)).toBe(true);
  for (const pixel of pixels.filter(([, , , alpha]) => alpha > 0)) expect(pixel.slice(0, 3)).toEqual([255, 200, 0]);
});

test('a data texture is not weighted by its fourth channel', async () => {
  const png = toPng(paint(2, 2, (x) => (x ? [200, 0, 0, 0] : [0, 0, 0, 255])));
  const { files } = await cook('a.png', png, { ...MIPS, role: 'data', premultiply: true });
  expect(pixelAt(fromPng(files['a_mip1.png']), 0, 0)).toEqual([100, 0, 0, 128]);
});

test('bleed colours the clear pixels and changes nothing visible', async () => {
  const png = toPng(
    paint(
      6,
      1,
      (x) =>
        [
          [255, 0, 0, 9],
          [0, 0, 0, 0],
          [0, 0, 255],
        ][x === 0 ? 0 : x === 5 ? 2 : 1],
    ),
  );
  const image = fromPng((await cook('a.png', png, { alpha_bleed: true })).files['a.png']);
  expect([0, 2, 3, 5].map((x) => pixelAt(image, x, 0))).toEqual([
    [255, 0, 0, 9],
    [255, 0, 0, 0],
    [0, 0, 255, 0],
    [0, 0, 255, 255],
  ]);
});

test('premultiplying comes after filtering', async () => {
  const png = toPng(paint(2, 2, (x) => [200, 100, 0, x ? 255 : 0]));
  const { files, meta } = await cook('a.png', png, { ...MIPS, premultiply: true });
  expect(pixelAt(fromPng(files['a.png']), 0, 0)).toEqual([0, 0, 0, 0]);
  expect(pixelAt(fromPng(files['a_mip1.png']), 0, 0)).toEqual([100, 50, 0, 128]);
  expect(meta.premultiplied).toBe(true);
});

test('nearest filtering makes no new colour', async () => {
  const { files } = await cook('a.png', checker(6), { filter: 'nearest', scales: [2, 0.5] });
  expect(new Set(fromPng(files['a@0.5x.png']).data)).toEqual(new Set([0, 255]));
  expect([0, 1, 2, 3].map((x) => pixelAt(fromPng(files['a@2x.png']), x, 0)[0])).toEqual([0, 0, 255, 255]);
});

const ridges = toPng(paint(2, 2, (x) => [x ? 218 : 37, 128, 218]));

test.each([
  ['a.png', { role: 'normal' }],
  ['a.png', { normal_map: true }],
  ['brick_nrm.png', {}],
  ['BrickNormal.png', {}],
])('mips of the normal map %s %j are unit vectors', async (name, settings) => {
  const { files, names } = await cook(name, ridges, { ...MIPS, ...settings });
  expect(pixelAt(fromPng(files[names[1]]), 0, 0)).toEqual([128, 128, 255, 255]);
});

test.each([
  ['button_normal.png', 188],
  ['wall_roughness.png', 128],
  ['rough_wall_albedo.png', 188],
])('the name %s is believed only as far as the pixels agree', async (name, expected) => {
  const { files, names } = await cook(name, checker(2), MIPS);
  expect(pixelAt(fromPng(files[names[1]]), 0, 0)[0]).toBe(expected);
});

test('a normal map is recognised though its baker left part of it black', async () => {
  const png = toPng(paint(6, 2, (x) => (x > 3 ? grey(0) : [x % 2 ? 218 : 37, 128, 218])));
  const { files } = await cook('hull_nor_gl_1k.png', png, MIPS);
  expect(pixelAt(fromPng(files['hull_nor_gl_1k_mip1.png']), 0, 0)).toEqual([128, 128, 255, 255]);
});

test('a 16-bit normal becomes (128, 128, 255) in 8 bits', async () => {
  const png = toPng(paint(2, 2, () => [32768, 32768, 65535], Uint16Array));
  const file = (await cook('a.png', png, { bit_depth: 8 })).files['a.png'];
  expect([file[24], ...pixelAt(fromPng(file), 0, 0)]).toEqual([8, 128, 128, 255, 255]);
});

test('a 16-bit height map stays 16-bit, in its mips too', async () => {
  const png = toPng(paint(2, 2, (x) => grey(1000 + 2 * x), Uint16Array));
  expect((await cook('height.png', png)).files['height.png']).toEqual(png);
  expect(pixelAt(fromPng((await cook('height.png', png, MIPS)).files['height_mip1.png']), 0, 0)).toEqual([
    ...grey(1001),
    65535,
  ]);
});
