import { cpSync, readFileSync } from 'node:fs';
import { validateBytes } from 'gltf-validator';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { createProject } from '../../support/project.js';
import { shared } from '../../support/system.js';
import { paint, pngOf, psnr } from '../../support/textures.js';

const PAGE = { 'index.html': readFileSync(new URL('three.html', import.meta.url)) };

async function show(project) {
  project.build();
  const page = await openPage();
  await page.goto(await serveFolder(project.root));
  await page.waitForFunction(() => window.drawModel);
  return async (name, input) => {
    const drawing = page.evaluate(([name, input]) => window[name](input), [name, input]);
    // Vitest cannot print a stack that points into a page.
    const pixels = await drawing.catch(({ message }) => expect.fail(`${input.url}: ${message.split('\n')[0]}`));
    return Buffer.from(pixels, 'base64');
  };
}

const CODINGS = {
  uastc: 'compression = "basisu"',
  etc1s: 'compression = "basisu", basisu_format = "etc1s"',
  bc7: 'compression = "bc7"',
  bc3: 'compression = "bc3"',
  etc2: 'compression = "etc2"',
  astc: 'compression = "astc"',
};
const rule = (match, settings) => `[[rule]]\nmatch = "${match}"\ntexture = { ${settings} }\n`;

test("three.js's KTX2Loader shows textures, their mips, cube maps and arrays", async () => {
  const source = shared('corpus/game3d/vehicles/dutch_ship/textures/dutch_ship_medium_hull_diff_1k.jpg');
  const rgb = await sharp(source).extract({ left: 200, top: 300, width: 128, height: 96 }).raw().toBuffer();
  const image = paint(128, 96, (x, y) => [...rgb.subarray((y * 128 + x) * 3, (y * 128 + x + 1) * 3), 255 - y]);
  const faces = ['px', 'nx', 'py', 'ny', 'pz', 'nz'].map((name, face) => [name, [face * 50, 200 - face * 30, 90, 255]]);
  const layered = ['uastc', 'etc1s', 'bc7'];
  const files = {};
  for (const coding of Object.keys(CODINGS)) files[`assets/${coding}/wall.png`] = pngOf(image);
  files['assets/uastc/data.png'] = pngOf(image);
  for (const [index, [name, color]] of faces.entries()) {
    const png = pngOf(paint(16, 16, () => color));
    for (const coding of layered)
      files[`assets/${coding}/sky/${name}.png`] = files[`assets/${coding}/tiles/${index}.png`] = png;
  }
  const config = [
    '[texture]\ngenerate_mipmaps = true\n[cubemap]\nfolders = ["*/sky"]\n[texture_array]\nfolders = ["*/tiles"]\n',
    ...Object.entries(CODINGS).map(([coding, settings]) => rule(`${coding}/**`, settings)),
    rule('*/data.png', 'role = "data"'),
  ];
  const call = await show(createProject({ ...PAGE, ...files, 'kiln.toml': config.join('') }));
  const draw = (file, sampler, sample, width, height, srgb = true) =>
    call('drawTexture', { url: `build/assets/${file}`, sampler, sample, width, height, srgb });

  const quarter = await sharp(pngOf(image)).resize(32, 24).raw().toBuffer();
  for (const [coding, floor] of Object.entries({ uastc: 42, etc1s: 34, bc7: 45, bc3: 38, etc2: 38, astc: 38 })) {
    const level = (lod) =>
      draw(`${coding}/wall.ktx2`, 'sampler2D', `textureLod(image, at, ${lod}.0)`, 128 >> lod, 96 >> lod);
    const pixels = await level(0);
    expect(psnr(image.data, pixels), coding).toBeGreaterThan(floor);
    expect(psnr(image.data, pixels, [3]), coding).toBeGreaterThan(38);
    expect(psnr(quarter, await level(2)), coding).toBeGreaterThan(30);
  }
  expect(
    psnr(image.data, await draw('uastc/data.ktx2', 'sampler2D', 'texture(image, at)', 128, 96, false)),
  ).toBeGreaterThan(40);

  const colors = faces.flatMap(([, color]) => color);
  const index = 'int(at.x * 6.0)';
  const face = `textureLod(image, mat3(1.0)[${index} / 2] * (${index} % 2 == 0 ? 1.0 : -1.0), 1.0)`;
  for (const coding of layered) {
    expect(psnr(colors, await draw(`${coding}/sky.ktx2`, 'samplerCube', face, 6, 1)), coding).toBeGreaterThan(35);
    // The loader reads arrays only in Basis formats.
    if (coding === 'bc7') continue;
    const layers = await draw(
      `${coding}/tiles.ktx2`,
      'sampler2DArray',
      `textureLod(image, vec3(at, ${index}), 1.0)`,
      6,
      1,
    );
    expect(psnr(colors, layers), coding).toBeGreaterThan(35);
  }
});

test('a model with compressed textures is valid, and looks like its source in three.js', async () => {
  const project = createProject({
    ...PAGE,
    'kiln.toml': `[texture]\nmax_size = 250\n${rule('uastc/**', CODINGS.bc7)}${rule('etc1s/**', CODINGS.etc1s)}`,
  });
  for (const folder of ['plain', 'uastc', 'etc1s']) {
    cpSync(shared('corpus/game3d/characters/Fox'), project.path(`assets/${folder}`), { recursive: true });
  }
  const call = await show(project);
  const draw = (folder) => call('drawModel', { url: `build/assets/${folder}/Fox.glb`, size: 256 });
  const plain = await draw('plain');
  expect(psnr(plain, Buffer.alloc(plain.length))).toBeLessThan(20);
  for (const folder of ['uastc', 'etc1s']) {
    const report = await validateBytes(new Uint8Array(project.output(`${folder}/Fox.glb`)), {
      externalResourceFunction: async (uri) => new Uint8Array(project.output(`${folder}/${uri}`)),
    });
    expect(report.issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
    expect(report.info.extensionsRequired).toContain('KHR_texture_basisu');
    expect(psnr(plain, await draw(folder)), folder).toBeGreaterThan(38);
  }
});
