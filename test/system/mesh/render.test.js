import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { createProject } from '../../support/project.js';
import { shared } from '../../support/system.js';

const MODELS = [
  { file: 'game3d/nature/tree/scene.gltf' },
  { file: 'game3d/characters/Fox/Fox.gltf', clip: 'Run' },
  { file: 'game3d/morph/AnimatedMorphCube/AnimatedMorphCube.gltf', clip: 'Square' },
  { file: 'game3d/dungeon/obj/box_stacked.obj', unlit: true },
  { file: 'game3d/characters/fbx/blender_293_barbarian_7400_binary.fbx', unlit: true },
  { file: 'formats/fbx/blender_279_sausage_7400_binary.fbx', clip: 'Skeleton|Wiggle', unlit: true },
];
const BUILDS = { lossless: '', web: '[pipeline]\npreset = "web"\n', draco: '[mesh]\ncompression = "draco"\n' };

/** The share of pixels that differ visibly. */
function difference(a, b) {
  const [first, second] = [a, b].map((file) => PNG.sync.read(file).data);
  let count = 0;
  for (let at = 0; at < first.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(first[at + channel] - second[at + channel]) > 24)) count++;
  }
  return count / (first.length / 4);
}

function flatPicture() {
  const image = new PNG({ width: 200, height: 200 });
  image.data.fill(Buffer.from([0x30, 0x40, 0x60, 255]));
  return PNG.sync.write(image);
}

// Set KILN_PICTURES to a folder to keep the pictures.
test('three.js draws each output as it draws the source, at rest and mid-clip', async () => {
  const project = createProject({ 'index.html': readFileSync(new URL('viewer.html', import.meta.url)) });
  for (const { file } of MODELS) {
    const filter = (path) => !/\.(obj|fbx)$/.test(path) || path.endsWith(file);
    cpSync(shared(`corpus/${dirname(file)}`), project.path(`assets/${dirname(file)}`), { recursive: true, filter });
  }
  for (const [name, config] of Object.entries(BUILDS)) {
    project.write({ 'kiln.toml': config });
    project.build('--output-dir', name);
  }
  const page = await openPage();
  await page.goto(await serveFolder(project.root));
  const draw = async (folder, file, options) => {
    const urls = await page.evaluate((view) => window.draw(view), { ...options, url: `/${folder}/${file}` });
    const pictures = urls.map((url) => Buffer.from(url.split(',')[1], 'base64'));
    const kept = process.env.KILN_PICTURES;
    if (kept) mkdirSync(kept, { recursive: true });
    if (kept)
      for (const [pose, picture] of pictures.entries())
        writeFileSync(join(kept, `${basename(file).split('.')[0]}-${pose}-${folder}.png`), picture);
    return pictures;
  };

  for (const { file, ...options } of MODELS) {
    const source = await draw('assets', file, options);
    expect.soft(difference(source[0], flatPicture()), `${file} is visible`).toBeGreaterThan(0.04);
    if (options.clip) expect.soft(difference(...source), `${file} moves`).toBeGreaterThan(0.02);
    for (const name of Object.keys(BUILDS)) {
      const output = await draw(name, file.replace(/\.\w+$/, '.glb'), options);
      const limit = name === 'lossless' && !options.unlit ? 0 : 0.008;
      for (const [pose, picture] of output.entries()) {
        expect.soft(difference(picture, source[pose]), `${file}, ${name}, pose ${pose}`).toBeLessThanOrEqual(limit);
      }
    }
  }
  expect(page.errors).toEqual([]);
});
