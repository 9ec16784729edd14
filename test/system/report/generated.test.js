import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { createProject, REPOSITORY } from '../../support/project.js';
import { noiseSprite } from '../../support/sprites.js';
import { findTool, runTool, shared } from '../../support/system.js';

const AWKWARD = ['a-b.dat', 'a_b.dat', 'say "hi".dat', 'x*/y.dat', 'what??/now.dat', 'café 日本.dat'];

function namedProject() {
  const project = createProject({
    'kiln.toml': '[names]\ntypescript = true\nc = true\n[atlas]\nfolders = ["hero"]',
    'assets/hero/run.png': noiseSprite(1, 8, 8),
    ...Object.fromEntries(AWKWARD.map((name) => [`assets/${name}`, name])),
  });
  project.build();
  return project;
}

test('gcc reads every name back, and refuses a wrong one', () => {
  const project = namedProject();
  const macros = project
    .output('kiln-names.h')
    .toString()
    .match(/ASSET_\w+(?= ")/g);
  const compile = (names) => {
    project.write({
      'main.c': `#include <stdio.h>\n#include "build/assets/kiln-names.h"\nint main(void) { ${names.map((name) => `puts(${name});`).join('')} return 0; }\n`,
    });
    return spawnSync(findTool('gcc'), ['-std=c99', '-Wall', '-Werror', 'main.c', '-o', 'main'], { cwd: project.root })
      .status;
  };
  expect(macros).toContain('ASSET_HERO_FRAME_RUN_PNG');
  expect(compile(macros)).toBe(0);
  expect(runTool(project.path('main'), []).trim().split('\n').sort()).toEqual([...AWKWARD, 'hero', 'run.png'].sort());
  expect(compile(['ASSET_A_B_DAT'])).toBe(1);
});

test('tsc takes right paths and frames, and refuses wrong ones', () => {
  const project = namedProject();
  project.write({
    'main.ts': `import { open } from ${JSON.stringify(join(REPOSITORY, 'src/runtime/index.ts'))};
import type { AssetPath, FrameName, PathOf } from './build/assets/kiln-names.ts';
const assets = await open<AssetPath>();
${AWKWARD.map((name) => `assets.bytes(${JSON.stringify(name)});`).join('')}
'run.png' satisfies FrameName<'hero'>; 'hero' satisfies PathOf<'atlas'>;
assets.url('a.b.dat');
'walk.png' satisfies FrameName<'hero'>;`,
  });
  const flags = [
    '--noEmit',
    '--strict',
    '--allowImportingTsExtensions',
    '--module',
    'preserve',
    '--target',
    'es2023',
    '--skipLibCheck',
  ];
  const types = ['--types', 'node', '--typeRoots', join(REPOSITORY, 'node_modules/@types')];
  const { stdout } = spawnSync(join(REPOSITORY, 'node_modules/.bin/tsc'), [...flags, ...types, 'main.ts'], {
    cwd: project.root,
    encoding: 'utf8',
  });
  expect(stdout.match(/^\S+\(\d+/gm), stdout).toEqual(['main.ts(6', 'main.ts(7']);
});

test.each([false, true])(
  'PixiJS loads textures, atlases and fonts from the manifest (hash_names = %s)',
  async (hashed) => {
    const lato = readFileSync(shared('corpus/game2d/fonts/Lato-Regular.ttf'));
    const project = createProject({
      'index.html': '<script src="/node_modules/pixi.js/dist/pixi.js"></script>',
      'kiln.toml': `pipeline = { hash_names = ${hashed} }
pixi = { manifest = true, shortcuts = true, trim_extensions = true, bundles = { menu = ["ui/**"] } }
texture = { scales = [1, 0.5] }
atlas = { folders = ["hero"], max_size = 64 }`,
      'assets/ui/ok #1.png': noiseSprite(1, 32, 16),
      'assets/wall.png': noiseSprite(2, 32, 32),
      'assets/wall.png.import.toml': 'compression = ["bc3", "bc1"]\ncontainer = "dds"\nscales = [1]',
      ...Object.fromEntries(
        [1, 2, 3, 4, 5, 6].map((number) => [`assets/hero/run_${number}.png`, noiseSprite(number, 56, 56)]),
      ),
      'assets/Web.ttf': lato,
      'assets/Baked.ttf': lato,
      'assets/Baked.ttf.import.toml': 'output_format = "bitmap"\ncharacters = "AB"',
    });
    project.build();
    const page = await openPage();
    await page.goto(await serveFolder(project.root));
    const loaded = await page.evaluate(async () => {
      const { Assets, extensions, loadDDS } = window.PIXI;
      extensions.add(loadDDS);
      const texturePreference = { resolution: 0.5, format: ['bc1', 'png'] };
      await Assets.init({ basePath: '/build/assets/', manifest: 'pixi-manifest.json', texturePreference });
      const { menu, default: rest } = await Assets.loadBundle(['menu', 'default']);
      return {
        button: [menu['ok #1'].width, menu['ok #1'].source.pixelWidth],
        wall: rest.wall.source.format,
        frames: [1, 2, 3, 4, 5, 6].map((number) => Assets.get(`run_${number}.png`).width),
        sheet: [rest.hero.resolution, rest.hero.linkedSheets.length > 0],
        fonts: [rest.Web.family, 'A' in rest.Baked.chars],
      };
    });
    expect(loaded).toEqual({
      button: [32, 16],
      wall: expect.stringMatching(/^bc1/),
      frames: Array(6).fill(56),
      sheet: [0.5, true],
      fonts: ['Web', true],
    });
  },
);

test('the report page shows names as text, opens folders, and asks for no other file', async () => {
  const name = '<img src=x onerror=alert(1)></script><!--.dat';
  const project = createProject({ [`assets/${name}`]: 'x'.repeat(300), 'assets/maps/one.dat': 'y'.repeat(100) });
  expect(project.kiln('report', '--html', 'index.html').status).toBe(0);
  const page = await openPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(await serveFolder(project.root));
  await page.getByLabel('maps/one.dat').click();
  expect(await page.locator('.asset b').allTextContents()).toEqual(['one.dat']);
  expect(await page.getByLabel('Largest assets').locator('.name').allTextContents()).toEqual([name, 'maps/one.dat']);
  expect([await page.locator('img').count(), requests.length, page.errors]).toEqual([0, 1, []]);
});
