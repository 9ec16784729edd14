import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeImage } from '../../../src/media/image/decode.ts';
import { texture } from '../../../src/plugins/texture/plugin.ts';
import { animation, cook, fromFile, fromPng, paint, photo, pixelAt, toPng, toSharp, withChunk } from './images.js';

const png = toPng(photo(130, 70));
const jpeg = await toSharp(photo(128, 128)).jpeg().toBuffer();
const pixelArt = paint(128, 128, (x, y) => [(x * 37) & 224, (y * 91) & 192, 0, x & 1 ? 255 : 0]);
const { web, desktop, mobile } = texture.presets;

test.each([
  [{}],
  [{ reader: 'gltf', role: 'normal' }],
  [{ reader: 'gltf', role: 'color', alpha_cutoff: 0.5 }],
  [{ reader: 'sheet' }],
  [{ max_size: 130 }],
])('%j leaves names and bytes untouched', async (settings) => {
  const webp = await sharp(png).webp().toBuffer();
  for (const [name, bytes] of Object.entries({
    'A.PNG': png,
    'a.b.jpeg': jpeg,
    'a.webp': webp,
    'misnamed.png': jpeg,
  })) {
    expect(await cook(name, bytes, settings)).toMatchObject({ files: { [name]: bytes }, warnings: [] });
  }
});

test.each([
  ['webp', 'a.webp', 'webp'],
  ['avif', 'a.avif', 'heif'],
  ['JPEG', 'a.jpg', 'jpeg'],
])('output_format %s writes a like picture', async (output_format, name, format) => {
  const { files, names } = await cook('a.png', png, { output_format });
  expect([names, (await sharp(files[name]).metadata()).format]).toEqual([[name], format]);
  const [{ data }, expected] = [await fromFile(files[name]), fromPng(png).data];
  expect(data.reduce((sum, value, at) => sum + Math.abs(value - expected[at]), 0) / data.length).toBeLessThan(3);
});

test('scales and mips are named and listed in order, the full size first', async () => {
  const settings = { max_size: 5, scales: [0.5, 1], generate_mipmaps: true };
  const { files, names, meta } = await cook('a.png', png, settings);
  const sizes = names.map((name) => `${name} ${fromPng(files[name]).width}×${fromPng(files[name]).height}`);
  expect(sizes).toEqual(['a.png 5×2', 'a_mip1.png 2×1', 'a_mip2.png 1×1', 'a@0.5x.png 3×1', 'a@0.5x_mip1.png 1×1']);
  expect(meta).toEqual({ width: 5, height: 2, format: 'png', mips: 3, scales: [1, 0.5] });
});

test('a lossless WebP stays lossless when it is scaled', async () => {
  const webp = await toSharp(pixelArt).webp({ lossless: true, exact: true }).toBuffer();
  const { files } = await cook('a.webp', webp, { scales: [2], filter: 'nearest' });
  expect(pixelAt(await fromFile(files['a@2x.webp']), 6, 10)).toEqual(pixelAt(pixelArt, 3, 5));
});

test('JPEG says when it drops transparency, and never drops it from an image that another asset uses', async () => {
  const settings = { output_format: 'jpg' };
  expect((await cook('a.png', toPng(pixelArt), settings)).warnings).toEqual([expect.stringContaining('transparency')]);
  expect((await cook('a.png', toPng(pixelArt), { ...settings, reader: 'gltf' })).names).toEqual(['a.png']);
});

test('a side too long for WebP is an error that names the way out', async () => {
  const strip = toPng(paint(17000, 1, () => [1, 2, 3]));
  await expect(cook('a.png', strip, { output_format: 'webp' })).rejects.toThrow(/16383.*max_size/);
  expect((await cook('a.png', strip, web)).names).toEqual(['a.png']);
});

const animations = {
  'a.gif': await animation().gif().toBuffer(),
  'a.webp': await animation().webp({ lossless: true }).toBuffer(),
  'a.tif': await animation().tiff({ compression: 'lzw' }).toBuffer(),
  'a.png': withChunk(toPng(paint(8, 8, () => [255, 0, 0])), 'acTL', Buffer.from([0, 0, 0, 3, 0, 0, 0, 0])),
};

test.each(Object.entries(animations))('%s keeps its frames unless the first is asked for', async (name, bytes) => {
  for (const settings of [{}, web, desktop])
    expect((await cook(name, bytes, settings)).files).toEqual({ [name]: bytes });
  const asked = await cook(name, bytes, { max_size: 4 });
  expect(asked).toMatchObject({ files: { [name]: bytes }, meta: { width: 8, height: 8, frames: 3 } });
  expect(asked.warnings).toEqual([expect.stringContaining('3 frames')]);
  await expect(decodeImage(bytes, name)).rejects.toThrow('3 frames');

  const first = (await cook(name, bytes, { frames: 'first', output_format: 'png' })).files['a.png'];
  expect([fromPng(first).height, pixelAt(fromPng(first), 0, 0), first.includes('acTL')]).toEqual([
    8,
    [255, 0, 0, 255],
    false,
  ]);
});

const everything = { max_size: 64, scales: [1, 0.5], generate_mipmaps: true };

test.each([
  [{ output_format: 'avif' }, 'a.png'],
  [{ output_format: 'bmp' }, 'a.png'],
  [{ output_format: 'webp' }, 'a.webp'],
  [{ compression: ['bc7', 'astc'], container: 'dds' }, 'a.ktx2'],
])('a glTF texture under %j is the one file %s', async (settings, name) => {
  const { names, meta } = await cook('a.png', png, { ...everything, ...settings, reader: 'gltf' });
  expect(names).toEqual([name]);
  expect([meta.width, meta.height]).toEqual(name === 'a.ktx2' ? [64, 36] : [64, 34]);
});

test('a sheet and a page keep their size', async () => {
  const sheet = await cook('a.png', png, { ...everything, compression: 'bc7', reader: 'sheet' });
  expect(sheet.files).toEqual({ 'a.png': png });
  const page = await cook('page', photo(130, 70), { max_size: 64, scales: [0.5] }, { keepSize: true });
  expect(fromPng(page.files['page.png']).data).toEqual(fromPng(png).data);
});

test.each([
  ['a tiny image', photo(16, 16), {}],
  ['pixel art', pixelArt, {}],
  ['a data texture', photo(128, 128), { role: 'data' }],
  ['an image marked lossless', photo(128, 128), { lossless: true }],
])('the web preset changes no pixel of %s', async (_, image, settings) => {
  const { files } = await cook('a.png', toPng(image), { ...web, ...settings });
  expect((await fromFile(files['a.webp'])).data).toEqual(Buffer.from(image.data));
});

test('the web preset shrinks a photograph, and leaves a JPEG normal map and 16-bit data alone', async () => {
  expect((await cook('a.png', png, web)).files['a.webp'].length).toBeLessThan(png.length / 8);
  expect((await cook('a.jpg', jpeg, { ...web, role: 'normal' })).files).toEqual({ 'a.jpg': jpeg });
  const deep = toPng(paint(80, 80, (x, y) => [x * y, x, y], Uint16Array));
  expect((await cook('a.png', deep, web)).files).toEqual({ 'a.png': deep });
});

test('no preset turns an SVG into pixels', async () => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90000 90000"/>');
  for (const preset of [web, desktop, mobile])
    expect((await cook('a.svg', svg, preset)).files).toEqual({ 'a.svg': svg });
  expect((await cook('a.svg', svg, { max_size: 10 })).meta).toEqual({ width: 10, height: 10, format: 'png' });
});

test('the GPU presets choose by role, and spare what blocks would ruin', async () => {
  const formatOf = async (settings) => (await cook('a.jpg', jpeg, settings)).meta.gpu_formats[0].format;
  expect(await formatOf(desktop)).toBe('bc7');
  expect(await formatOf(mobile)).toBe('astc-6x6');
  expect(await formatOf({ ...mobile, role: 'normal' })).toBe('astc-4x4');
  for (const bytes of [toPng(pixelArt), toPng(photo(16, 16)), png]) {
    expect((await cook('a.png', bytes, desktop)).files).toEqual({ 'a.png': bytes });
  }
});

test('the mobile preset gives drawn art small ASTC blocks and a closer search', async () => {
  const tile = (x, y) => (x >> 2) + (y >> 2) * 20;
  const tiles = paint(80, 80, (x, y) => [tile(x, y) * 67, tile(x, y) / 2, 90]);
  const cutOut = photo(80, 80);
  cutOut.data[3] = 0;
  for (const bytes of [toPng(tiles), toPng(cutOut)]) {
    const stated = { ...mobile, spare: false, astc_block_size: '4x4', astc_quality: 'fast' };
    expect((await cook('a.png', bytes, mobile)).files).toEqual((await cook('a.png', bytes, stated)).files);
  }
  expect((await cook('a.png', png, mobile)).meta.gpu_formats[0].format).toBe('astc-6x6');
});
