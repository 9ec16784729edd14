import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { AWKWARD_NAME, copyExample, createGame, writeWheel } from '../../support/packaging.js';
import { CLI } from '../../support/project.js';
import { runTool } from '../../support/system.js';

/** Opens a page, and gathers in `page.foreign` the requests that it makes outside its own folder. */
async function visit(url, page) {
  page.foreign = [];
  await page.route(/^https?:/, async (route) => {
    const wanted = route.request().url();
    if (!wanted.startsWith(new URL('.', url).href)) {
      page.foreign.push(wanted);
      return route.abort();
    }
    if (!wanted.endsWith('.css')) return route.continue();
    return route.fulfill({ response: await route.fetch(), contentType: 'text/css' });
  });
  await page.goto(url);
}

/** Frames come only when the test asks, and every later firefly flies just below the top of the sky. */
function takeOverTime() {
  let [next, now] = [undefined, 0];
  Math.random = () => 0;
  window.requestAnimationFrame = (callback) => {
    next = callback;
  };
  window.playFor = (seconds) => {
    for (const end = now + seconds * 1000; now < end; now += 50) next(now);
    return document.querySelector('output').value;
  };
}

async function expectToPlay(page) {
  await page.waitForSelector('[data-ready]');
  const colours = await page.evaluate(() => {
    window.playFor(0.05);
    const at = (x, y) => [...document.querySelector('canvas').getContext('2d').getImageData(x, y, 1, 1).data];
    return { moon: at(800, 115), life: at(32, 42) };
  });
  expect(colours).toEqual({ moon: [0xff, 0xf3, 0xd6, 0xff], life: [0xff, 0xf0, 0xb0, 0xff] });
  await page.keyboard.down('Space');
  expect(await page.evaluate(() => window.playFor(6))).toBe('1');
  await page.keyboard.up('Space');
  expect([page.errors, page.foreign]).toEqual([[], []]);
}

test('the example plays from its zip on a sub-path, and as one file from disk', async () => {
  const game = copyExample('lantern');
  game.write({ 'kiln.toml': `${game.read('kiln.toml')}zip = true\n` });
  game.package('web');
  runTool('unzip', ['-q', 'dist/web/Lantern.zip', '-d', 'my game'], { cwd: game.root });
  const page = await openPage();
  await page.addInitScript(takeOverTime);
  await visit(`${await serveFolder(game.root)}/my%20game/`, page);
  await expectToPlay(page);

  expect(game.package('web', '--embedded').files).toEqual(['Lantern.zip', 'index.html']);
  game.write({ 'alone/game.html': game.read('dist/web/index.html') });
  await page.goto(pathToFileURL(game.path('alone/game.html')).href);
  await expectToPlay(page);
});

test('a page keeps its meaning in every form, and its name stays text', async () => {
  const dot = PNG.sync.write(new PNG({ width: 3, height: 2 }));
  const game = createGame(
    { name: AWKWARD_NAME, entry: 'site/play.html' },
    {
      'assets/hello é.txt': 'hello',
      'site/play.html': `\uFEFF<!doctype html>\r\n<link rel="stylesheet" href="css\\main.css">
        <style>p { background: url("my dot.png"); }</style>
        <script type="importmap">{ "imports": { "lib/": "./vendor/" } }</script>
        <script src="old.js?v=2"></script><script defer src="late.js"></script>
        <script type="module" src="/first.ts"></script>
        <img src="my%20dot.png"><p>é</p>
        <script type="module">
          import { open } from 'kiln-pipeline/runtime';
          import { seen } from 'lib/shared.js';
          const { later } = await import('./later.js');
          window.result = [...seen, oldGlobal, later, await (await open()).text('hello é.txt')];
        </script>`,
      'site/my dot.png': dot,
      'site/css/main.css': '@import "colour.css";',
      'site/css/colour.css': 'p { color: rgb(1, 2, 3); }',
      'site/old.js': 'var oldGlobal = "<!--<script></script>";',
      'site/late.js': 'var lateText = document.querySelector("p").textContent;',
      'site/first.ts': 'import { seen } from "./vendor/shared.js"; import "./first.css"; seen.push("first" as string);',
      'site/first.css': 'p { margin: 7px; }',
      'site/vendor/shared.js': 'export const seen = [];',
      'site/later.js': 'export const later = "later";',
    },
  );
  const origin = await serveFolder(game.root);
  const page = await openPage();
  for (const flags of [[], ['--embedded'], ['--dev']]) {
    game.package('web', ...flags);
    await visit(`${origin}/dist/web/`, page);
    await page.waitForFunction(() => window.result);
    const seen = await page.evaluate(async () => {
      const { color, margin, backgroundImage } = getComputedStyle(document.querySelector('p'));
      const background = await createImageBitmap(await (await fetch(backgroundImage.slice(5, -2))).blob());
      return [
        window.result,
        window.lateText,
        document.title,
        color,
        margin,
        background.width,
        document.images[0].naturalWidth,
      ];
    });
    expect(seen).toEqual([
      ['first', '<!--<script></script>', 'later', 'hello'],
      'é',
      AWKWARD_NAME,
      'rgb(1, 2, 3)',
      '7px',
      3,
      3,
    ]);
    expect([page.errors, page.foreign]).toEqual([[], []]);
  }
});

test('run serves the development build, and nothing beside it', async () => {
  const game = createGame({}, { 'index.html': '<p>hello', 'assets/a.txt': 'a' });
  const child = spawn(process.execPath, [CLI, 'run'], { cwd: game.root });
  onTestFinished(() => child.kill());
  let said = '';
  while (!/http:\S+ /.test(said)) said += await once(child.stderr, 'data');
  const [url] = said.match(/http:\S+/);
  expect(await (await fetch(url)).text()).toContain('<p>hello');
  expect(await (await fetch(`${url}assets/a.txt`)).text()).toBe('a');
  expect((await fetch(`${url}..%2f..%2fkiln.toml`)).status).toBe(404);
});

test('the Python example runs offline, with a wheel and a vendored package', async () => {
  const game = copyExample('python', {
    name: AWKWARD_NAME,
    dependencies: ['top'],
    wheels_dir: 'wheels',
    vendor: ['.libs/tools'],
  });
  await writeWheel(game.path('wheels'), 'top', '1.0', 'from lower import word', ['lower']);
  await writeWheel(game.path('wheels'), 'lower', '1.0', 'word = "wheel"');
  game.write({
    '.libs/tools/__init__.py': 'word = "vendor"',
    'secret.key': 'x',
    'main.py': `${game.read('main.py')}\nimport top, tools\nif __name__ == "__main__": print(top.word, tools.word, "done")`,
  });
  const archive = game.package('web').files.find((path) => path.startsWith('project-'));
  expect(runTool('unzip', ['-Z1', game.path(`dist/web/${archive}`)])).toBe('assets.kpak\nmain.py\n');

  const page = await openPage();
  await visit(`${await serveFolder(game.root)}/dist/web/`, page);
  await page.waitForFunction(() => /done|Error/.test(document.querySelector('#output')?.textContent), null, {
    timeout: 200_000,
  });
  const lines = (await page.textContent('#output')).trim().split('\n');
  expect(lines.slice(0, 2)).toEqual([`${AWKWARD_NAME} 1.0.0`, '1. The lantern is lit.']);
  expect(lines.slice(-2)).toEqual(['flame.tga is a 28x32 PNG', 'wheel vendor done']);
  expect([await page.title(), page.errors, page.foreign]).toEqual([AWKWARD_NAME, [], []]);
});
