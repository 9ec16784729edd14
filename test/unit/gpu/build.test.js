import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { paint, pngOf, readKtx2 } from '../../support/textures.js';

const gradient = (width, height, alphaAt = () => 255) =>
  pngOf(paint(width, height, (x, y) => [x * 5, y * 5, 90, alphaAt(x, y)]));
const flat = (color, side = 8) => pngOf(paint(side, side, () => color));
const textures = (settings, files) => createProject({ 'kiln.toml': `[texture]\n${settings}`, ...files });
const messages = ({ diagnostics }) => diagnostics.map(({ file, message }) => `${file}: ${message}`).join('\n');

test('several compressions give a file each, with whole mip chains at any size', () => {
  const project = textures('compression = ["bc7", "astc", "etc2"]\ngenerate_mipmaps = true', {
    'assets/a.png': gradient(21, 10),
  });
  project.build();
  const { files, meta } = project.manifest().assets['a.png'];
  expect(files).toEqual(['a.bc7.ktx2', 'a.astc.ktx2', 'a.etc2.ktx2']);
  const [bc7, astc, etc] = files.map((file) => readKtx2(project.output(file)));
  expect(bc7).toMatchObject({ vkFormat: 146, pixelWidth: 21, pixelHeight: 10, supercompressionScheme: 2 });
  expect(bc7.images.map(([blocks]) => blocks.length / 16)).toEqual([18, 6, 2, 1, 1]);
  expect(astc.images.map(([blocks]) => blocks.length / 16)).toEqual([8, 2, 1, 1, 1]);
  expect([astc.vkFormat, etc.vkFormat]).toEqual([166, 148]);
  expect(meta.gpu_formats.map((format) => format.gpu_bytes)).toEqual([28 * 16, 13 * 16, 28 * 8]);
});

test('only colour is marked as sRGB', () => {
  const project = textures('compression = "bc7"', {
    'assets/color.png': gradient(8, 8),
    'assets/data.png': gradient(8, 8),
    'assets/data.png.import.toml': 'role = "data"',
  });
  project.build();
  const [color, data] = ['color', 'data'].map((name) => readKtx2(project.output(`${name}.ktx2`)));
  expect(color).toMatchObject({ vkFormat: 146, descriptor: { transferFunction: 2, colorPrimaries: 1 } });
  expect(data).toMatchObject({ vkFormat: 145, descriptor: { transferFunction: 1, colorPrimaries: 0 } });
});

test('a format without alpha gives way to its twin with alpha, or fails', () => {
  const blended = gradient(8, 8, (x) => x * 30);
  const project = textures('compression = "bc1"', {
    'assets/cutout.png': gradient(8, 8, (x) => (x > 2 ? 255 : 0)),
    'assets/glass.png': blended,
    'assets/etc.png': blended,
    'assets/etc.png.import.toml': 'compression = "etc1"',
    'assets/two.png': blended,
    'assets/two.png.import.toml': 'compression = "bc5"',
  });
  const result = project.tryBuild();
  expect(result).toMatchObject({ status: 1, failed: 1 });
  expect(['cutout', 'glass', 'etc'].map((name) => readKtx2(project.output(`${name}.ktx2`)).vkFormat)).toEqual([
    134, 138, 152,
  ]);
  expect(result.diagnostics).toHaveLength(3);
  expect(messages(result)).toMatch(/glass.png: .*written as bc3/);
  expect(messages(result)).toMatch(/etc.png: .*written as etc2/);
  expect(messages(result)).toMatch(/two.png: bc5 cannot hold this image's alpha/);
});

test('limits are errors that name the way out', () => {
  const project = textures('compression = "basisu"', {
    'assets/huge.png': pngOf({ width: 4096, height: 3076, data: Buffer.alloc(4096 * 3076 * 4, 255) }),
    'assets/huge.png.import.toml': 'basisu_format = "ETC1S"',
    'assets/long.png': gradient(16385, 1),
    'assets/wrong.png': gradient(4, 4),
    'assets/wrong.png.import.toml': 'container = "dds"',
  });
  const said = messages(project.tryBuild());
  expect(said).toMatch(/huge.png: ETC1S holds at most .*basisu_format = "uastc"/);
  expect(said).toMatch(/long.png: .*max_size = 16384/);
  expect(said).toMatch(/wrong.png: a .dds file cannot hold .*container = "ktx2"/);
});

test('an image cut into strips has the same bytes with any number of threads', () => {
  const project = textures('compression = "bc7"', {
    'assets/large.png': gradient(2600, 2502),
    'assets/basis.png': gradient(600, 501),
    'assets/basis.png.import.toml': 'compression = ["basisu", "astc"]',
  });
  const outputs = ['1', '3'].map((jobs) => {
    project.build('-j', jobs);
    const bytes = Buffer.concat(project.outputs().map(project.output));
    for (const folder of ['.kiln', 'build']) project.remove(folder);
    return bytes;
  });
  expect(outputs[0].length).toBeGreaterThan(1000);
  expect(outputs[0].equals(outputs[1])).toBe(true);
});

const SKY = Object.fromEntries(
  ['skyRight', 'sky_NX', 'top', 'sky-neg-y', 'posz', 'back'].map((name, face) => [
    `assets/env/day.v2/${name}.png`,
    flat([face * 40, 1, 2]),
  ]),
);
const CUBES = { 'kiln.toml': '[cubemap]\nfolders = ["env/*"]' };

test('a folder of six faces becomes one cube map, with its pixels unchanged by default', () => {
  const project = createProject({ ...CUBES, ...SKY });
  project.build();
  expect(project.outputs()).toEqual(['env/day.v2.ktx2']);
  const cube = readKtx2(project.output('env/day.v2.ktx2'));
  expect(cube).toMatchObject({ vkFormat: 43, faceCount: 6, layerCount: 0 });
  expect(cube.images[0].map((face) => [...face.subarray(-4)])).toEqual(
    [0, 40, 80, 120, 160, 200].map((red) => [red, 1, 2, 255]),
  );

  project.write({ 'assets/env/day.v2/top.png': flat([7, 7, 7]) });
  expect(project.build().cooked).toBe(1);
  expect(readKtx2(project.output('env/day.v2.ktx2')).images[0][2][0]).toBe(7);
});

test('a DDS cube map holds the same blocks as KTX2, face by face', () => {
  const config = (container) =>
    `${CUBES['kiln.toml']}\n[texture]\ncompression = "bc7"\ngenerate_mipmaps = true\ncontainer = "${container}"`;
  const project = createProject({ ...SKY, 'kiln.toml': config('ktx2') });
  project.build();
  const { images } = readKtx2(project.output('env/day.v2.ktx2'));
  project.write({ 'kiln.toml': config('dds') });
  project.build();
  const dds = project.output('env/day.v2.dds');
  const [mips, faceFlags, cubeFlag, arraySize] = [28, 112, 136, 140].map((at) => dds.readUInt32LE(at));
  expect({ mips, faceFlags, cubeFlag, arraySize }).toEqual({ mips: 4, faceFlags: 0xfe00, cubeFlag: 4, arraySize: 1 });
  expect(dds.subarray(148)).toEqual(Buffer.concat(images[0].flatMap((_, face) => images.map((level) => level[face]))));
});

test.each([
  ['back.png', undefined, /lacks a face: .*nz or negz or back/],
  ['nz.png', flat([0]), /back.png and nz.png are the same face/],
  ['preview.png', flat([0]), /"preview.png" names no face/],
  ['top.png', flat([0], 4), /top.png is 4×4, but .* is 8×8/],
  ['top.png', flat([0]).subarray(0, 50), /^env\/day.v2\/top.png: /],
])('a cube map with a wrong %s is an error', (name, bytes, message) => {
  const project = createProject({ ...CUBES, ...SKY });
  if (bytes) project.write({ [`assets/env/day.v2/${name}`]: bytes });
  else project.remove(`assets/env/day.v2/${name}`);
  const result = project.tryBuild();
  expect(result.status).toBe(1);
  expect(messages(result)).toMatch(message);
});

test("an array's layers are in numeric order, and rules reach it by its folder", () => {
  const project = createProject({
    'kiln.toml':
      '[texture_array]\nfolders = ["ground"]\n[[rule]]\nmatch = "ground/**"\ntexture = { generate_mipmaps = true, role = "data" }',
    ...Object.fromEntries([10, 2, 1].map((number) => [`assets/ground/tile${number}.png`, flat([number, 0, 0])])),
  });
  project.build();
  const array = readKtx2(project.output('ground.ktx2'));
  expect(array).toMatchObject({ vkFormat: 37, faceCount: 1, layerCount: 3 });
  expect(array.images.map((layers) => layers.map((layer) => layer[0]))).toEqual(Array(4).fill([1, 2, 10]));
  expect(project.manifest().assets.ground.meta.layers).toEqual(['tile1.png', 'tile2.png', 'tile10.png']);
});
