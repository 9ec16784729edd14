import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { fromFile, fromPng, paint, photo, pixelAt, toPng, toSharp, toTga } from './images.js';

const png = toPng(photo(4, 2));
const tga = toTga({ width: 2, height: 1 }, [0, 0, 255, 255, 0, 0, 255, 255]);
const jpeg = await toSharp(photo(6, 6)).jpeg().toBuffer();

test('by default images are shipped as they are, and TGA becomes PNG', () => {
  const project = createProject({ 'assets/hero.png': png, 'assets/hero.tga': tga, 'assets/wall.tga': tga });
  project.build();
  expect(project.outputs()).toEqual(['hero.png', 'hero.tga.png', 'wall.png']);
  expect(project.output('hero.png')).toEqual(png);
  expect(pixelAt(fromPng(project.output('wall.png')), 1, 0)).toEqual([255, 0, 0, 255]);
  expect(project.manifest().assets['hero.png']).toEqual({
    type: 'texture',
    files: ['hero.png'],
    dependencies: [],
    meta: { width: 4, height: 2, format: 'png' },
  });
});

test("a JPEG that becomes PNG to be upright never takes a sibling's name", async () => {
  const turned = await toSharp(photo(6, 4)).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const project = createProject({ 'assets/a.jpg': turned, 'assets/b.jpg': turned, 'assets/b.png': png });
  project.build();
  expect(project.outputs()).toEqual(['a.png', 'b.jpg.png', 'b.png']);
});

test('siblings that both become WebP are both shipped', async () => {
  const project = createProject({
    'kiln.toml': '[texture]\noutput_format = "webp"',
    'assets/hero.png': png,
    'assets/hero.jpg': jpeg,
    'assets/a.b.png': png,
    'assets/C.PNG': png,
  });
  project.build();
  expect(project.outputs()).toEqual(['C.webp', 'a.b.webp', 'hero.jpg.webp', 'hero.png.webp']);
  expect((await fromFile(project.output('hero.jpg.webp'))).width).toBe(6);
});

test('mips are named after their main file', () => {
  const project = createProject({
    'kiln.toml': '[texture]\ngenerate_mipmaps = true',
    'assets/A.PNG': png,
    'assets/A.tga': tga,
  });
  project.build();
  const { assets } = project.manifest();
  expect(assets['A.PNG'].files).toEqual(['A.PNG', 'A_mip1.PNG', 'A_mip2.PNG']);
  expect(assets['A.tga'].files).toEqual(['A.tga.png', 'A.tga_mip1.png']);
});

test('a truncated PNG fails by name on every run, and the others are built', () => {
  const project = createProject({ 'assets/good.png': png, 'assets/ui/cut.png': png.subarray(0, -9) });
  for (let run = 0; run < 2; run++) {
    const { status, diagnostics } = project.tryBuild();
    expect([status, diagnostics]).toEqual([
      1,
      [{ severity: 'error', file: 'ui/cut.png', message: 'the PNG ends early' }],
    ]);
    expect(project.outputs()).toEqual(['good.png']);
  }
});

test('an image that two assets use in two roles gets a file for each', () => {
  const plugin = `export default {
    name: 'material',
    extensions: ['.mat'],
    inspect: (asset, context) => context.request('a.png', { texture: { role: asset.stem } }),
    async process(asset, context) {
      context.emit(asset.name, (await context.resolve('a.png', { texture: { role: asset.stem } })).files[0]);
    },
  };`;
  const project = createProject({
    'kiln.toml': '[texture]\nmax_size = 1',
    'plugins/material.js': plugin,
    'assets/a.png': toPng(paint(2, 2, (x) => Array(3).fill(x * 255))),
    'assets/color.mat': '',
    'assets/data.mat': '',
  });
  project.build('--plugins-dir', 'plugins');
  const valueFor = (material) => fromPng(project.output(String(project.output(material)))).data[0];
  expect([valueFor('color.mat'), valueFor('data.mat')]).toEqual([188, 128]);
});

test('the bytes depend on neither the job count nor the name', () => {
  const formats = ['png', 'webp', 'avif'];
  const files = formats.flatMap((format) => [
    [`assets/to-${format}.tga`, toTga({ width: 640, height: 600 }, photo(640, 600).data)],
    [`assets/to-${format}.tga.import.toml`, `output_format = "${format}"`],
  ]);
  const [serial, parallel] = [1, 4].map(() => createProject(Object.fromEntries(files)));
  renameSync(parallel.path('assets'), parallel.path('moved'));
  parallel.write({ 'kiln.toml': '[pipeline]\nsource_dir = { sub = "moved" }' });
  serial.build('-j', '1');
  parallel.build('-j', '4');
  for (const format of formats) {
    expect(parallel.output(`sub/to-${format}.${format}`).equals(serial.output(`to-${format}.${format}`)), format).toBe(
      true,
    );
  }
});
