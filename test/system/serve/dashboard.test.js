import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { openPage } from '../../support/browser.js';
import { eventually, serveProject } from '../../support/live.js';
import { noiseSprite, paintPng } from '../../support/sprites.js';
import { shared } from '../../support/system.js';

const corpus = (path) => readFileSync(shared(`corpus/${path}`));
/** Red above blue, which shows a flip. */
const FLAG = paintPng(64, 64, (_, y) => (y < 32 ? [200, 40, 40, 255] : [40, 40, 200, 255]));

async function openDashboard(files, options) {
  const served = await serveProject(files, options);
  const page = await openPage({ width: 1000, height: 600 });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(served.live.dashboardUrl);
  await page.locator('.tile').first().waitFor();
  const open = async (key) => {
    await page.evaluate(`location.hash = ${JSON.stringify(String(new URLSearchParams({ asset: key })))}`);
    await page.locator('.asset h1', { hasText: key }).waitFor();
  };
  const pane = (name) => page.getByRole('region', { name });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const expectClean = () => {
    expect(page.errors).toEqual([]);
    expect(requests.filter((url) => !/^(blob|data):/.test(url) && !url.startsWith(served.live.url))).toEqual([]);
  };
  return { ...served, page, open, pane, button, expectClean };
}

async function pixelsOf(canvas) {
  const url = await canvas.evaluate((element) => element.toDataURL());
  return PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
}

function colorAt({ width, height, data }, down) {
  const at = (Math.floor(height * down) * width + (width >> 1)) * 4;
  return [...data.subarray(at, at + 3)];
}

const inkOf = ({ data }) => data.reduce((sum, value, at) => sum + (at % 4 === 3 ? value / 255 : 0), 0);

test('ten thousand assets can be scrolled and searched, with few of them in the page', async () => {
  const names = Array.from({ length: 10_000 }, (_, number) => `assets/set${number % 10}/Clé${number}.txt`);
  // Not building them keeps this quick, and the library lists them all the same.
  const { page } = await openDashboard(Object.fromEntries(names.map((name) => [name, 'x'])), { manual: true });
  expect(await page.locator('output').textContent()).toContain('10,000 shown');
  await page.locator('.grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await page.getByTitle('set9/Clé9999.txt').waitFor();
  expect(await page.locator('.tile').count()).toBeLessThan(60);
  await page.getByLabel('Search').fill('SET2 cle4242');
  await eventually(async () => expect(await page.locator('.tile b').allTextContents()).toEqual(['Clé4242.txt']));
});

test('names and contents with markup stay text, in the library, the problems and an asset', async () => {
  const [folder, name] = ['<u>&amp;', `"'><img src=x onerror=alert(1)>#%`];
  const markup = '<img src=x onerror=alert(1)>';
  const { page, open, pane, expectClean } = await openDashboard({
    [`assets/${folder}/${name}.png`]: FLAG,
    [`assets/${folder}/${name}.txt`]: markup,
    [`assets/${folder}/${name}.json`]: markup,
  });
  const expectNoMarkup = async () => expect(await page.locator('u, [onerror]').count()).toBe(0);
  expect(await page.locator('.tile b').allTextContents()).toEqual(
    ['json', 'png', 'txt'].map((end) => `${name}.${end}`),
  );
  await eventually(async () => expect(await page.locator('.tile img').evaluate((img) => img.naturalWidth)).toBe(64));
  await expectNoMarkup();
  await page.getByRole('link', { name: '1 error' }).click();
  await page.locator('.problem.error').click();
  expect(await page.locator('.asset .problem.error b').textContent()).toContain(`${folder}/${name}.json`);
  await expectNoMarkup();
  await open(`${folder}/${name}.txt`);
  await eventually(async () => expect(await pane('Output').locator('pre').textContent()).toBe(markup));
  await expectNoMarkup();
  expectClean();
});

test('a texture is shown beside its source, with zoom, mips and settings', async () => {
  const { page, project, open, pane, button, expectClean } = await openDashboard({
    'kiln.toml': '[texture]\ngenerate_mipmaps = true',
    'assets/flag.png': FLAG,
    'assets/old.tga': corpus('formats/tga/200x32_rgb_bl_rle.tga'),
  });
  const picture = (name) => pixelsOf(pane(name).locator('canvas'));
  await open('old.tga');
  await pane('Source').getByText('TGA · 200 × 32').waitFor();

  await open('flag.png');
  await button('2×').click();
  await eventually(async () =>
    expect([inkOf(await picture('Source')), inkOf(await picture('Output'))]).toEqual([128 ** 2, 128 ** 2]),
  );
  await page.getByLabel('Mip', { exact: true }).fill('2');
  await pane('Output').getByText('PNG · 16 × 16').waitFor();

  await page.getByLabel('quality', { exact: true }).fill('500');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').textContent()).toContain('100');
  for (const compression of ['bc7', 'basisu']) {
    await page.getByLabel('compression', { exact: true }).selectOption(compression);
    await pane('Output')
      .getByText(`KTX2 · ${compression === 'bc7' ? 'BC7' : 'UASTC'} · 16 × 16`)
      .waitFor();
    expect(String(project.read('assets/flag.png.import.toml'))).toBe(`compression = "${compression}"\n`);
    const shown = await picture('Output');
    const near = (values) => values.map((value) => expect.closeTo(value, -1));
    expect([colorAt(shown, 0.4), colorAt(shown, 0.6)]).toEqual([near([200, 40, 40]), near([40, 40, 200])]);
  }
  await button('Reset compression').click();
  await pane('Output').getByText('PNG · 16 × 16').waitFor();
  expect(project.exists('assets/flag.png.import.toml')).toBe(false);
  expectClean();
});

test('an atlas shows each frame as it was drawn, and leads to its sprites and back', async () => {
  const sprites = { 'tall.png': noiseSprite(1, 6, 40, [1, 2, 3, 4]), 'wide.png': noiseSprite(2, 40, 6) };
  const { page, project, open, pane, button, expectClean } = await openDashboard({
    'kiln.toml': '[atlas]\nfolders = ["ui"]\nrotate = true',
    ...Object.fromEntries(Object.entries(sprites).map(([name, png]) => [`assets/ui/${name}`, png])),
  });
  expect(Object.values(JSON.parse(project.output('ui-0.json')).frames).some(({ rotated }) => rotated)).toBe(true);
  await open('ui');
  for (const [name, png] of Object.entries(sprites)) {
    await button(name).click();
    await eventually(async () =>
      expect((await pixelsOf(pane('Frame').locator('canvas'))).data).toEqual(PNG.sync.read(png).data),
    );
  }
  await pane('Frame').getByRole('link', { name: 'wide.png' }).click();
  await page.getByLabel('Used by').getByRole('link', { name: 'ui', exact: true }).click();
  await eventually(async () =>
    expect(await page.getByLabel('Uses').getByRole('link').allTextContents()).toEqual(['ui/tall.png', 'ui/wide.png']),
  );
  expectClean();
});

test('a compressed model has a thumbnail, and plays its clips on each level of detail', async () => {
  const folder = 'game3d/characters/Fox';
  const { page, project, open, pane, button, expectClean } = await openDashboard({
    'kiln.toml': '[mesh]\ncompression = "draco"\nlod_levels = [1, 0.5]\n[animation]\nsplit = true',
    ...Object.fromEntries(
      ['Fox.gltf', 'Fox.bin', 'Texture.png'].map((name) => [`assets/${name}`, corpus(`${folder}/${name}`)]),
    ),
  });
  await page.locator('.thumbnail.model img').waitFor({ timeout: 60_000 });
  await open('Fox.gltf');
  await button('Pause').click();
  const { lods } = project.manifest().assets['Fox.gltf'].meta;
  await pane('Output').getByText(`${lods[0].triangles} triangles`).waitFor();
  await button('50%').click();
  await pane('Output').getByText(`${lods[1].triangles} triangles`).waitFor();

  /** Where the right half of the view, which is the output's, is orange. */
  const fur = async () => {
    const { width, data } = await pixelsOf(page.locator('.model > canvas'));
    const isFur = (at) => at % width > width / 2 && data[at * 4] > 2 * data[at * 4 + 2] + 40;
    return Array.from({ length: data.length / 4 }, (_, at) => at).filter(isFur);
  };
  await button('None').click();
  await page.waitForTimeout(500);
  await eventually(async () => expect((await fur()).length).toBeGreaterThan(1000));
  const atRest = new Set(await fur());
  await button('Run').click();
  await eventually(async () => expect((await fur()).filter((at) => !atRest.has(at)).length).toBeGreaterThan(200));
  expectClean();
});

test('baked text looks like the font it came from, and a sound plays', async () => {
  const { page, open, pane, expectClean } = await openDashboard({
    'kiln.toml': '[font]\noutput_format = "msdf"\ncharacters = "Kiln"\n[audio]\noutput_format = "ogg"',
    'assets/text.ttf': corpus('game2d/fonts/Lato-Regular.ttf'),
    'assets/coin.wav': corpus('game2d/audio/sfx/coin2.wav'),
  });
  await open('text.ttf');
  await page.getByLabel('Sample text').fill('Kiln');
  const browserInk = await pane('Source')
    .locator('.samples span')
    .first()
    .evaluate(({ style }) => {
      const context = new OffscreenCanvas(300, 150).getContext('2d');
      context.font = `${style.fontSize} ${style.fontFamily}`;
      context.fillText('Kiln', 10, 120);
      return context.getImageData(0, 0, 300, 150).data.reduce((sum, value) => sum + value / 255, 0);
    });
  const baked = pane('Output').locator('canvas').first();
  await eventually(async () => expect(inkOf(await pixelsOf(baked)) / browserInk).toBeCloseTo(1, 1));

  await open('coin.wav');
  await pane('Output').getByRole('img', { name: 'Waveform' }).waitFor();
  await eventually(async () => {
    await pane('Output').getByLabel('Play from here').click();
    expect(
      await pane('Output')
        .locator('audio')
        .evaluate(({ played }) => played.length),
    ).toBeGreaterThan(0);
  });
  expectClean();
});
