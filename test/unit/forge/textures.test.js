import { read as readKtx2 } from 'ktx-parse';
import { expect, test } from 'vitest';
import { forgeProject, readFtex } from '../../support/forge.js';
import { fromFile, fromPng, paint, photo, pixelAt, toPng, toSharp } from '../texture/images.js';

const solid = (width, height, color) => toPng(paint(width, height, () => color));
const TILTED_NORMAL = [160, 96, 247, 255];

test('an image is limited in size and halved down to one pixel, as its sidecar says', () => {
  const project = forgeProject('[texture]\nmax_size = 10\n', { 'ui/A.PNG': solid(30, 16, [200, 10, 30, 128]) });
  project.build();
  const sides = ['ui/A.png', 'ui/A_mip1.png', 'ui/A_mip2.png', 'ui/A_mip3.png'].map((path, level) => {
    const image = fromPng(project.output(path));
    expect([...pixelAt(image, 0, 0)]).toEqual([200, 10, 30, 128]);
    return { level, width: image.width, height: image.height };
  });
  expect(sides.map(({ width, height }) => `${width}x${height}`)).toEqual(['10x5', '5x2', '2x1', '1x1']);
  expect(project.json('ui/A.meta.json')).toEqual({
    source: 'A.PNG',
    output: 'A.png',
    original_width: 30,
    original_height: 16,
    output_width: 10,
    output_height: 5,
    mip_levels: sides,
    settings: { max_size: 10, generate_mipmaps: true, output_format: 'png' },
  });
});

test('.import.toml applies, and images with one stem keep a sidecar each', async () => {
  const project = forgeProject('[texture]\ngenerate_mipmaps = false\n', {
    'a.png': toPng(photo(8, 8)),
    'a.jpg': await toSharp(photo(4, 4)).jpeg().toBuffer(),
    'b.png': toPng(photo(8, 8)),
    'b.png.import.toml': 'output_format = "JPEG"\nmax_size = 2\n',
  });
  project.build();
  expect(project.outputs()).toEqual(['a.jpg.meta.json', 'a.jpg.png', 'a.meta.json', 'a.png', 'b.jpg', 'b.meta.json']);
  expect((await fromFile(project.output('b.jpg'))).width).toBe(2);
  expect(project.json('b.meta.json').settings.jpg_quality).toBe(90);
});

test('basisu gives a KTX2 and a .ftex, in the colour space of what the image holds', () => {
  const project = forgeProject('[texture]\ncompression = "basisu"\n', {
    'wall.png': toPng(photo(12, 8)),
    'wall_ao.png': toPng(photo(12, 8)),
    'button_normal.png': toPng(photo(12, 8)),
    'wall_nrm.png': solid(12, 8, TILTED_NORMAL),
  });
  project.build();
  const stems = ['wall', 'wall_ao', 'wall_nrm', 'button_normal'];
  const textures = stems.map((stem) => readFtex(project.output(`${stem}.ftex`)));
  expect(textures.map(({ format }) => format)).toEqual([1, 2, 3, 1]);
  expect(textures[0].levels.map(({ sides, data }) => `${sides} ${data.length}`)).toEqual([
    '12,8 96',
    '6,4 32',
    '3,2 16',
    '1,1 16',
  ]);
  const containers = stems.map((stem) => readKtx2(project.output(`${stem}.ktx2`)));
  expect(containers.map(({ dataFormatDescriptor: [format] }) => format.transferFunction)).toEqual([2, 1, 1, 2]);
  expect(containers[0].levels).toHaveLength(4);
  expect(project.json('wall_nrm.meta.json').compression).toMatchObject({
    codec: 'uastc',
    container: 'ktx2',
    compressed_file: 'wall_nrm.ktx2',
    compressed_bytes: project.output('wall_nrm.ktx2').length,
    normal_map: true,
  });
});

test('astc gives one .astc file, and a .ftex needs no other compression', () => {
  const project = forgeProject('[texture]\nmax_size = 16\n', {
    'a.png': toPng(photo(16, 16)),
    'a.png.import.toml': 'compression = "astc"\nastc_block_size = "8x8"\n',
    'b.png': toPng(photo(16, 16)),
    'b.png.import.toml': 'ftex = true\n',
  });
  project.build();
  expect(project.outputs().filter((path) => !/\.(png|json)$/.test(path))).toEqual(['a.astc', 'b.ftex']);
  expect(project.output('a.astc')).toHaveLength(16 + 4 * 16);
  expect(project.json('a.meta.json').compression).toMatchObject({ codec: 'astc', block_size: '8x8' });
  expect(project.json('b.meta.json').compression.compressed_file).toBe('b.ftex');
});

const MATERIALS = {
  'rock_albedo.png': solid(8, 8, [255, 0, 0, 255]),
  'rock_normal.png': solid(16, 16, TILTED_NORMAL),
  'ui/icon.png': solid(5, 3, [0, 255, 0, 255]),
};

test("the atlas holds each material's colour, with clear padding", () => {
  const project = forgeProject('[atlas]\natlas_enabled = true\natlas_padding = 2\n', MATERIALS);
  project.build();
  const { entries, width, height } = project.json('atlas.json');
  const page = fromPng(project.output('atlas.png'));
  expect([page.width, page.height]).toEqual([width, height]);
  expect(entries).toMatchObject({ rock: { width: 16, height: 16 }, 'ui/icon': { width: 5, height: 3 } });
  for (const [name, color] of Object.entries({ rock: [255, 0, 0, 255], 'ui/icon': [0, 255, 0, 255] })) {
    const { x, y, u_offset, v_offset, u_scale, v_scale } = entries[name];
    const [right, bottom] = [Math.round((u_offset + u_scale) * width), Math.round((v_offset + v_scale) * height)];
    expect([[...pixelAt(page, x, y)], [...pixelAt(page, right - 1, bottom - 1)]]).toEqual([color, color]);
    expect([pixelAt(page, x - 2, y)[3], pixelAt(page, right + 1, y)[3]]).toEqual([0, 0]);
  }
});

test('a material that does not fit the atlas fails by name', () => {
  const project = forgeProject('[atlas]\natlas_enabled = true\natlas_max_size = 16\n', MATERIALS);
  const { status, diagnostics } = project.tryBuild();
  expect([status, diagnostics[0].message]).toEqual([1, expect.stringMatching(/rock_albedo.png.*atlas_max_size/)]);
});
