import { readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { decodeImage } from '../../../src/media/image/decode.ts';
import { IMAGE_EXTENSIONS } from '../../../src/media/image/formats.ts';
import { listFiles, temporaryFolder } from '../../support/project.js';
import { findTool, runTool, SYSTEM_PYTHON, shared } from '../../support/system.js';
import { cook, paint } from '../../unit/texture/images.js';

const images = listFiles(shared('corpus/formats'))
  .filter((path) => IMAGE_EXTENSIONS.includes(extname(path)))
  .map((path) => shared(`corpus/formats/${path}`));

// Pillow has no 16-bit colour, misreads two of the BMPs, and inverts the alpha bit of a 16-bit TGA.
const forPngjs = images.filter((path) => path.includes('pngsuite'));
const forMagick = images.filter((path) => /\.bmp$|rgba16\.tga$/.test(path));
const forPillow = images.filter((path) => !forPngjs.includes(path) && !forMagick.includes(path));

const decode = (path) => decodeImage(readFileSync(path), extname(path));
const magick = (...args) => runTool(findTool('convert'), args, { encoding: 'buffer' });

function pillow(paths) {
  const folder = temporaryFolder();
  runTool(SYSTEM_PYTHON, [fileURLToPath(new URL('reference.py', import.meta.url)), folder, ...paths]);
  return paths.map((_, index) => {
    const bytes = readFileSync(join(folder, String(index)));
    return { width: bytes.readUInt32LE(0), height: bytes.readUInt32LE(4), data: bytes.subarray(8) };
  });
}

/** Decoders differ in the colour that they give a clear pixel, so that is left out. */
function largestError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  let largest = 0;
  for (let at = 0; at < actual.length; at++) {
    if (at % 4 === 3 || expected[at | 3] > 0) largest = Math.max(largest, Math.abs(actual[at] - expected[at]));
  }
  return largest;
}

test('PngSuite decodes as pngjs does, at full depth', async () => {
  expect(forPngjs.length).toBeGreaterThan(100);
  for (const path of forPngjs) {
    const bytes = readFileSync(path);
    const expected = PNG.sync.read(bytes, { skipRescale: bytes[24] === 16 });
    expect(largestError((await decode(path)).data, expected.data), path).toBe(0);
  }
});

test('BMPs decode as ImageMagick does, but for how 5 and 6 bits are rounded', async () => {
  expect(forMagick.length).toBeGreaterThan(20);
  for (const path of forMagick) {
    const error = largestError((await decode(path)).data, magick(path, '-depth', '8', 'rgba:-'));
    expect(error, path).toBeLessThanOrEqual(/rgba?16/.test(path) ? 1 : 0);
  }
});

test('every other image decodes as Pillow does: TGA, EXIF, CMYK and ICC included', async () => {
  expect(forPillow.length).toBeGreaterThan(60);
  for (const [index, expected] of pillow(forPillow).entries()) {
    const path = forPillow[index];
    const { width, height, data } = await decode(path);
    expect([width, height], path).toEqual([expected.width, expected.height]);
    expect(largestError(data, expected.data), path).toBe(0);
  }
});

test.each([255, 100])('Pillow reads back each lossless format, with alpha %i', async (alpha) => {
  const image = paint(301, 203, (x, y) => [x, y, x * y, alpha]);
  const folder = temporaryFolder();
  const paths = [];
  for (const output_format of ['png', 'bmp', 'webp']) {
    const name = `a.${output_format}`;
    paths.push(join(folder, name));
    writeFileSync(paths.at(-1), (await cook('a', image, { output_format, lossless: true })).files[name]);
  }
  for (const { data } of pillow(paths)) expect(largestError(image.data, data)).toBe(0);
});

test('a 16-bit TIFF becomes a 16-bit PNG, and a floating-point one is shipped as it is', async () => {
  const tiff = magick('-size', '4x600', 'gradient:', '-depth', '16', 'tiff:-');
  const png = (await cook('a.tif', tiff)).files['a.png'];
  const samples = (input) =>
    runTool(findTool('convert'), ['-', '-depth', '16', 'gray:-'], { input, encoding: 'buffer' });
  expect(samples(png)).toEqual(samples(tiff));

  const float = magick(
    'rose:',
    '-define',
    'quantum:format=floating-point',
    '-depth',
    '32',
    '-compress',
    'zip',
    'tiff:-',
  );
  expect(await cook('a.tif', float)).toMatchObject({
    files: { 'a.tif': float },
    warnings: [expect.stringContaining('32-bit')],
  });
});

test.each([
  ['a.avif', ['-c:v', 'libaom-av1', '-cpu-used', '8']],
  ['a.png', ['-f', 'apng']],
])('an animated %s from FFmpeg keeps its frames', async (name, options) => {
  const path = join(temporaryFolder(), name);
  runTool(findTool('ffmpeg'), ['-f', 'lavfi', '-i', 'testsrc=s=64x48:d=0.12', ...options, path]);
  const bytes = readFileSync(path);
  const { files, meta } = await cook(name, bytes, { output_format: 'webp' });
  expect(files).toEqual({ [name]: bytes });
  expect(meta).toMatchObject({ width: 64, height: 48, frames: 3 });
});
