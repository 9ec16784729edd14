import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { packBuild } from '../../../src/pack/index.ts';
import { openPage } from '../../support/browser.js';
import { fakeBuild, GAME, GROUPS, staticHost } from '../../support/packs.js';
import { REPOSITORY } from '../../support/project.js';

const picture = (width) => PNG.sync.write(new PNG({ width, height: 1 }));
const ASSETS = { ...GAME, 'ok.tga': { files: { 'ok.png': picture(3) } } };

function site(settings = '') {
  const build = fakeBuild(ASSETS);
  build.project.write({
    'game/runtime.js': readFileSync(join(REPOSITORY, 'dist/runtime/index.js')),
    'game/index.html': `<script>${settings}</script><script type="module">
      import { open } from './runtime.js';
      window.assets = await open();
      window.widthOf = async (key) => {
        const image = Object.assign(new Image(), { src: await assets.url(key) });
        await image.decode();
        return image.width;
      };
    </script>`,
  });
  return build;
}

async function visit(page, host) {
  await page.goto(`${host.origin}/game/index.html`);
  await page.waitForFunction('window.widthOf');
}

test('a page reads the pack beside it, with ranges or without, and checks hashes', async () => {
  const build = site();
  const { packs } = await packBuild(build, build.project.path('game/assets.kpak'), { groups: GROUPS });
  const good = readFileSync(packs[0].file);
  build.project.write({ 'game/assets.kpak': good.with(300_000, ~good[300_000]) });
  const page = await openPage();
  for (const ranges of [true, false]) {
    await visit(page, await staticHost(build.project.root, { ranges }));
    expect(await page.evaluate('assets.text("hello.txt")')).toBe('hello '.repeat(100));
    expect(await page.evaluate('widthOf("ok.tga")')).toBe(3);
    const steps = await page.evaluate(
      '(steps => assets.load("one", (step) => steps.push(step.loaded)).then(() => steps))([])',
    );
    expect(steps.length).toBeGreaterThan(2);
    expect(await page.evaluate('assets.json("levels/1.lvl")')).toEqual({ level: 1 });
    await expect(page.evaluate('assets.bytes("music.ogg")')).rejects.toThrow('"music.ogg" is damaged');
  }
  expect(page.errors).toEqual([]);
});

test('a rebuild reaches the listeners with fresh assets, and reloads a page that has none', async () => {
  const { project, manifest } = site('KILN_ASSETS = { sources: ["/build/assets/"], events: "/events" }');
  const [host, page] = [await staticHost(project.root), await openPage()];
  await visit(page, host);
  expect(await page.evaluate('widthOf("ok.tga")')).toBe(3);
  await page.evaluate('void (window.stopListening = assets.onChange((change) => { window.change = change; }))');
  await expect.poll(() => host.listeners.length, { timeout: 30_000 }).toBe(1);

  delete manifest.assets['hello.txt'];
  project.write({ 'build/assets/ok.png': picture(5), 'build/assets/kiln-manifest.json': JSON.stringify(manifest) });
  const change = { changed: ['ok.tga'], removed: ['hello.txt'] };
  host.announce(change);
  await page.waitForFunction('window.change');
  expect(await page.evaluate('Promise.all([change, widthOf("ok.tga"), assets.has("hello.txt")])')).toEqual([
    change,
    5,
    false,
  ]);

  await page.evaluate('stopListening()');
  await Promise.all([page.waitForEvent('load'), host.announce(change)]);
  expect(await page.evaluate('window.change')).toBeUndefined();
});
