import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { filesOf } from '../../support/manual.js';
import { createProject, REPOSITORY } from '../../support/project.js';
import { paint, pngOf } from '../../support/textures.js';

const square = (side, color) => pngOf(paint(side, side, () => color));

const MAIN = `
import { open } from 'kiln-pipeline/runtime';
import { loadAtlas } from './load-atlas.js';
import { loadModel } from './load-model.js';

function colorAt(image, x, y) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  canvas.drawImage(image, -x, -y);
  return [...canvas.getImageData(0, 0, 1, 1).data];
}

const assets = await open();
const seen = {};
for (const [name, { source, frame }] of Object.entries(await loadAtlas(assets, 'sprites/hero')))
  seen[name] = colorAt(source.resource, frame.x, frame.y);
(await loadModel(assets, 'props #1/crate.obj')).scene.traverse(({ material }) => {
  if (material?.map) seen.crate = colorAt(material.map.image, 0, 0);
});
window.seen = seen;
`;

test("the manual's loaders give PixiJS an atlas and three.js a model, from a packaged site's pack", async () => {
  const project = createProject({
    ...filesOf('docs/runtime.md', 'js'),
    'main.js': MAIN,
    'kiln.toml': '[pipeline]\npreset = "web"\nhash_names = true\n[atlas]\nfolders = ["sprites/*"]\nmax_size = 16',
    'assets/sprites/hero/red.png': square(12, [255, 0, 0, 255]),
    'assets/sprites/hero/blue.png': square(12, [0, 0, 255, 255]),
    'assets/maps/old wood.png': square(4, [0, 255, 0, 255]),
    'assets/props #1/crate.mtl': 'newmtl wood\nmap_Kd ../maps/old wood.png\n',
    'assets/props #1/crate.obj': 'mtllib crate.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n',
  });
  symlinkSync(join(REPOSITORY, 'node_modules'), project.path('node_modules'), 'junction');
  const { status, stderr } = project.kiln('package', '--target', 'web');
  expect(status, stderr).toBe(0);

  const page = await openPage();
  await page.goto(`${await serveFolder(project.path('dist/web'))}/`);
  await expect
    .poll(async () => page.errors[0] ?? page.evaluate(() => window.seen), { timeout: 30_000 })
    .toEqual({
      'red.png': [255, 0, 0, 255],
      'blue.png': [0, 0, 255, 255],
      crate: [0, 255, 0, 255],
    });
});
