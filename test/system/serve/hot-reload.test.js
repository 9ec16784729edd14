import { mkdirSync, symlinkSync } from 'node:fs';
import { build, createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import kiln from '../../../dist/vite.js';
import { openPage, serveFolder } from '../../support/browser.js';
import { ask, eventually, serveProject } from '../../support/live.js';
import { createProject, REPOSITORY } from '../../support/project.js';
import { paintPng } from '../../support/sprites.js';

const flat = (color) => paintPng(4, 4, () => [...color, 255]);

/** It shows its texture's colour, and how often the page has loaded. */
const GAME = {
  'kiln.toml': '[texture]\noutput_format = "webp"\nlossless = true',
  'index.html': '<!doctype html><p></p><script type="module" src="/main.ts"></script>',
  'label.ts': 'export const label: string = "first";',
  'main.ts': `import { open } from 'kiln-pipeline/runtime';
    import { label } from './label.ts';
    sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    const assets = await open();
    async function draw() {
      const image = new Image();
      image.src = await assets.url('hero.png');
      await image.decode();
      const context = document.createElement('canvas').getContext('2d');
      context.drawImage(image, 0, 0);
      const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
      document.querySelector('p').textContent = [label, red, green, blue, 'load', sessionStorage.loads].join(' ');
    }
    if (!location.search) assets.onChange(draw);
    await draw();`,
  'assets/hero.png': flat([255, 0, 0]),
};

const shows = (page, text) => eventually(async () => expect(await page.locator('p').textContent()).toBe(text));

test('a saved asset reaches the running game, and saved code reloads it', async () => {
  const { live, project } = await serveProject(GAME);
  const page = await openPage();
  await page.goto(live.url);
  await shows(page, 'first 255 0 0 load 1');
  project.write({ 'assets/hero.png': flat([0, 255, 0]) });
  await shows(page, 'first 0 255 0 load 1');
  project.write({ 'label.ts': 'export const label = "second";' });
  await shows(page, 'second 0 255 0 load 2');

  // A game that does not listen is reloaded.
  await page.goto(`${live.url}?deaf`);
  await shows(page, 'second 0 255 0 load 3');
  project.write({ 'assets/hero.png': flat([0, 0, 255]) });
  await shows(page, 'second 0 0 255 load 4');

  // So is one that does not use the runtime at all.
  project.write({
    'index.html': `<p></p><script>fetch('assets/a.txt').then(async (r) => { document.querySelector('p').append(await r.text()) })</script>`,
    'assets/a.txt': 'one',
  });
  await shows(page, 'one');
  project.write({ 'assets/a.txt': 'two' });
  await shows(page, 'two');
});

test('errors in code and assets are shown over the game, as text, until they are mended', async () => {
  const { 'label.ts': label, ...unfinished } = GAME;
  const { live, project } = await serveProject(unfinished);
  const page = await openPage();
  const alert = page.getByRole('alert');
  await page.goto(live.url);
  expect(await alert.textContent()).toContain('main.ts:2: Could not resolve "./label.ts"');
  project.write({ 'label.ts': label });
  await shows(page, 'first 255 0 0 load 1');

  const name = '<img src=x onerror=alert(1)>.json';
  project.write({ [`assets/${name}`]: '{' });
  expect(await alert.textContent()).toContain(name);
  expect(await alert.locator('img').count()).toBe(0);
  project.remove(`assets/${name}`);
  await alert.waitFor({ state: 'detached' });
  await shows(page, 'first 255 0 0 load 1');
  expect(page.errors).toEqual([]);
});

test('an HTML or SVG asset that is opened as a page cannot save settings', async () => {
  const script = `<script>fetch('/_kiln/api/settings?key=a.txt', { method: 'POST', headers: { 'x-kiln-token': '' },
    body: JSON.stringify({ text: 'skip = true', replaces: '' }) })</script>`;
  const { live, project } = await serveProject({
    'kiln.toml': '[asset]\ncopy = true',
    'assets/a.txt': 'a',
    'assets/page.html': script,
    'assets/image.svg': `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`,
  });
  const page = await openPage();
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
  for (const folder of ['assets', '_kiln/source', '_kiln/output']) {
    for (const name of ['page.html', 'image.svg']) {
      expect((await page.goto(`${live.url}${folder}/${name}`)).status()).toBe(200);
      expect(await page.evaluate('origin')).toBe('null');
    }
  }
  expect(posts).toEqual([]);
  expect(project.exists('assets/a.txt.import.toml')).toBe(false);
});

function viteProject() {
  const project = createProject(GAME);
  mkdirSync(project.path('node_modules'));
  symlinkSync(REPOSITORY, project.path('node_modules/kiln-pipeline'));
  return project;
}

test('under Vite, assets hot-reload, errors show and the dashboard opens', async () => {
  const project = viteProject();
  project.write({
    'vite.config.mjs': "import kiln from 'kiln-pipeline/vite';\nexport default { plugins: [kiln({ jobs: 1 })] };",
  });
  const server = { host: '127.0.0.1', port: 0 };
  const vite = await createServer({ root: project.root, base: '/game/', logLevel: 'silent', server });
  onTestFinished(() => vite.close());
  const [url] = (await vite.listen()).resolvedUrls.local;
  const page = await openPage();
  await page.goto(url);
  await shows(page, 'first 255 0 0 load 1');
  project.write({ 'assets/hero.png': flat([0, 255, 0]) });
  await shows(page, 'first 0 255 0 load 1');
  project.write({ 'assets/bad.json': '{' });
  expect(await page.getByRole('alert').textContent()).toContain('bad.json');

  for (const headers of [{ host: 'other.test' }, { origin: 'http://localhost' }]) {
    expect((await ask({ url }, '/_kiln/source/hero.png', { headers })).status).toBe(403);
  }
  await page.goto(new URL('/_kiln/#asset=hero.png', url).href);
  await page.getByLabel('max size').fill('2');
  await page.keyboard.press('Enter');
  await page.getByText('WEBP · 2 × 2').waitFor();
});

test('vite build ships the cooked assets, and fails on a bad one', async () => {
  const project = viteProject();
  const run = () => build({ root: project.root, base: './', logLevel: 'silent', plugins: [kiln({ jobs: 1 })] });
  await run();
  expect(project.exists('dist/kiln/hero.webp')).toBe(true);
  const page = await openPage();
  await page.goto(`${await serveFolder(project.root)}/dist/`);
  await shows(page, 'first 255 0 0 load 1');
  project.write({ 'assets/bad.json': '{' });
  await expect(run()).rejects.toThrow('bad.json');
});
