import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { noiseSprite, paintPng, readAtlas, visiblePixels } from '../../support/sprites.js';

const RED = [255, 0, 0, 255];
const CLEAR = [0, 0, 0, 0];
const redInClear = paintPng(16, 16, (x, y) => (x >= 4 && x < 12 && y >= 4 && y < 12 ? RED : CLEAR));

function atlasProject(sprites, config = '') {
  const files = Object.entries(sprites).map(([name, data]) => [`assets/sprites/hero/${name}`, data]);
  return createProject({ 'kiln.toml': `[atlas]\nfolders = ["sprites/*"]\n${config}`, ...Object.fromEntries(files) });
}

const readHero = (project) => readAtlas(project, project.manifest().assets['sprites/hero'].files[0]);
const decoded = (sprites) =>
  Object.fromEntries(Object.entries(sprites).map(([name, data]) => [name, visiblePixels(PNG.sync.read(data))]));

test('a folder becomes one atlas, with frames named by their paths, and its other files stay assets', () => {
  const sprites = { 'a/icon.png': noiseSprite(1, 9, 5), 'b/icon.png': noiseSprite(2, 4, 7, [1, 2, 3, 4]) };
  const project = atlasProject({ ...sprites, 'notes.txt': 'hello' });
  project.write({ 'assets/sprites/loose.png': redInClear });
  expect(project.build().diagnostics).toEqual([]);
  expect(project.outputs()).toEqual([
    'sprites/hero-0.json',
    'sprites/hero-0.png',
    'sprites/hero/notes.txt',
    'sprites/loose.png',
  ]);
  expect(project.manifest().assets['sprites/hero']).toMatchObject({
    type: 'atlas',
    files: ['sprites/hero-0.json', 'sprites/hero-0.png'],
    meta: { frames: ['a/icon.png', 'b/icon.png'] },
  });
  expect(readHero(project).frames).toEqual(decoded(sprites));
});

test('a trimmed sprite is extruded from its trimmed edge', () => {
  const project = atlasProject({ 'red.png': redInClear }, 'extrude = 2');
  project.build();
  const { sheets, pages } = readHero(project);
  expect(sheets[0].frames['red.png'].frame).toEqual({ x: 2, y: 2, w: 8, h: 8 });
  expect([...pages[0].data]).toEqual(
    Array(12 * 12)
      .fill(RED)
      .flat(),
  );
});

test('a sprite that is too large or damaged is named, and can be excluded', () => {
  const project = atlasProject({ 'big.png': noiseSprite(1, 40, 8), 'red.png': redInClear }, 'max_size = 32');
  expect(project.tryBuild()).toMatchObject({
    status: 1,
    diagnostics: [{ file: 'sprites/hero/big.png', message: expect.stringMatching(/40×8.*max_size/) }],
  });
  project.write({ 'kiln.toml': '[atlas]\nfolders = ["sprites/hero/"]\nmax_size = 32\nexclude = ["**/big.png"]' });
  project.build();
  expect(project.outputs()).toContain('sprites/hero/big.png');
  project.write({ 'assets/sprites/hero/red.png': redInClear.subarray(0, 60) });
  expect(project.tryBuild()).toMatchObject({ status: 1, diagnostics: [{ file: 'sprites/hero/red.png' }] });
});

test('frames that are identical once trimmed are stored once, and a clear sprite keeps its size', () => {
  const sprites = {
    'a.png': noiseSprite(1, 6, 6),
    'b.png': noiseSprite(1, 6, 6, [3, 0, 0, 1]),
    'c.png': noiseSprite(2, 6, 6),
    'clear.png': paintPng(5, 7, () => CLEAR),
  };
  const project = atlasProject(sprites);
  project.build();
  const { sheets, frames } = readHero(project);
  expect(sheets[0].frames['b.png'].frame).toEqual(sheets[0].frames['a.png'].frame);
  expect(frames).toEqual(decoded(sprites));
});

test('hashed, rotated, power-of-two pages name each other, and keep each animation whole', () => {
  const names = ['run', 'jump', 'fall'].flatMap((name) => [1, 2, 10].map((frame) => `${name}_${frame}.png`));
  const size = (index) => (index % 2 ? [30, 18 + index] : [18 + index, 30]);
  const sprites = Object.fromEntries(names.map((name, index) => [name, noiseSprite(index, ...size(index))]));
  const config = 'max_size = 100\nrotate = true\npower_of_two = true\n[pipeline]\nhash_names = true';
  const project = atlasProject(sprites, config);
  expect(project.build().diagnostics).toEqual([]);
  const { sheets, pages, frames } = readHero(project);
  expect(pages.map(({ width, height }) => [width, height])).toEqual([
    [64, 64],
    [64, 64],
    [32, 64],
  ]);
  expect(sheets[0].meta.image).not.toBe('hero-0.png');
  expect(frames).toEqual(decoded(sprites));
  const animations = Object.assign({}, ...sheets.map((sheet) => sheet.animations));
  expect(animations.run).toEqual(['run_1.png', 'run_2.png', 'run_10.png']);
  expect(project.manifest().assets['sprites/hero'].meta.animations).toEqual(animations);
});

test('an animation too long for a page is reported, and no page lists a frame that it lacks', () => {
  const project = atlasProject({ '0.png': noiseSprite(1, 20, 20), '1.png': noiseSprite(2, 20, 20) }, 'max_size = 32');
  expect(project.build().diagnostics).toMatchObject([{ message: expect.stringContaining('"hero" spans pages') }]);
  expect(readHero(project).sheets.map(({ animations }) => animations)).toEqual([undefined, undefined]);
});

test('each scale is its own sheet, with no dark fringe', () => {
  const project = atlasProject({ 'red.png': paintPng(8, 8, (x) => (x > 2 ? RED : CLEAR)) }, 'scales = [0.5, 1]');
  project.build();
  expect(project.manifest().assets['sprites/hero'].files[0]).toBe('sprites/hero-0.json');
  const { sheets, frames } = readAtlas(project, 'sprites/hero-0@0.5x.json');
  expect(sheets[0].meta.scale).toBe('0.5');
  expect([...frames['red.png'].data.subarray(0, 16)]).toEqual([CLEAR, [255, 0, 0, 128], RED, RED].flat());
});

test('pivots and borders come from rules and import files, and a bordered sprite is not trimmed', () => {
  const project = atlasProject(
    { 'box.png': redInClear, 'box.png.import.toml': 'borders = [1, 2, 3, 4]', 'man.png': redInClear },
    '[[rule]]\nmatch = "**/man.png"\natlas = { pivot = [0.5, 1] }',
  );
  project.build();
  const { frames } = readHero(project).sheets[0];
  expect(frames['man.png']).toMatchObject({ trimmed: true, anchor: { x: 0.5, y: 1 } });
  expect(frames['box.png']).toMatchObject({
    trimmed: false,
    borders: { left: 1, top: 2, right: 3, bottom: 4 },
    scale9Borders: { x: 1, y: 2, w: 12, h: 10 },
  });
  project.write({ 'assets/sprites/hero/box.png.import.toml': 'borders = 9' });
  expect(project.tryBuild()).toMatchObject({ status: 1, diagnostics: [{ file: 'sprites/hero/box.png' }] });
});

test('editing, adding or removing a sprite rebuilds its atlas alone', () => {
  const project = atlasProject({ 'a.png': redInClear, 'b.png': redInClear });
  project.write({ 'assets/sprites/other/a.png': redInClear });
  project.build();
  const sprites = { 'a.png': noiseSprite(1, 3, 3), 'c.png': noiseSprite(2, 3, 3) };
  project.write({ 'assets/sprites/hero/a.png': sprites['a.png'], 'assets/sprites/hero/c.png': sprites['c.png'] });
  project.remove('assets/sprites/hero/b.png');
  expect(project.build()).toMatchObject({ cooked: 1, unchanged: 1 });
  expect(readHero(project).frames).toEqual(decoded(sprites));
});

test('the innermost matching folder takes a sprite, and a pattern that matches nothing is reported', () => {
  const project = createProject({
    'kiln.toml': '[atlas]\nfolders = ["ui", "ui/Icons (v1.2)", "spirtes/*"]',
    'assets/ui/a.png': redInClear,
    'assets/ui/Icons (v1.2)/b.png': redInClear,
  });
  expect(project.build().diagnostics).toMatchObject([{ message: expect.stringContaining('"spirtes/*" matches no') }]);
  expect(Object.keys(readAtlas(project, 'ui-0.json').frames)).toEqual(['a.png']);
  expect(Object.keys(readAtlas(project, 'ui/Icons (v1.2)-0.json').frames)).toEqual(['b.png']);
});

test('pages take the texture settings', () => {
  const project = atlasProject({ 'a.png': noiseSprite(1, 9, 9) }, '[texture]\ncompression = "bc3"');
  project.build();
  const { meta } = JSON.parse(project.output('sprites/hero-0.json'));
  expect(meta).toMatchObject({ image: 'hero-0.ktx2', size: { w: 12, h: 12 } });
  expect(project.output('sprites/hero-0.ktx2').readUInt32LE(20)).toBe(12);
});

test('a preset does not blur pixel art that shares a page with a detailed sprite', async () => {
  const art = paintPng(16, 16, (x, y) => ((x + y) % 2 ? RED : [0, 0, 255, 255]));
  const project = atlasProject({ 'art.png': art, 'photo.png': noiseSprite(1, 100, 100) });
  project.build('--preset', 'web');
  const { frames, meta } = JSON.parse(project.output('sprites/hero-0.json'));
  const { x: left, y: top } = frames['art.png'].frame;
  const { default: sharp } = await import('sharp');
  const cut = sharp(project.output(`sprites/${meta.image}`)).extract({ left, top, width: 16, height: 16 });
  expect(await cut.ensureAlpha().raw().toBuffer()).toEqual(PNG.sync.read(art).data);
});

test('a page that is rebuilt in part equals a clean build, whichever sprite or setting changed', () => {
  const gradient = (seed, height) => paintPng(300, height, (x, y) => [x + seed, y, (x * y) >> 6, 255]);
  const sprites = Object.fromEntries([...'abcdefghijkl'].map((name, n) => [`${name}.png`, gradient(n, 250 + n)]));
  const project = atlasProject(sprites, 'extrude = 1');
  project.build();
  const edit = (name, png) => {
    sprites[name] = png;
    project.write({ [`assets/sprites/hero/${name}`]: png });
  };
  const changes = [
    () => edit('e.png', gradient(99, 254)),
    () => edit('b.png', noiseSprite(1, 40, 500, [1, 2, 3, 4])),
    () => project.write({ 'assets/sprites/hero/b.png.import.toml': 'trim = false' }),
  ];
  for (const change of changes) {
    change();
    project.build();
    const { frames } = readHero(project);
    for (const [name, { data }] of Object.entries(decoded(sprites)))
      expect(data.equals(frames[name].data), name).toBe(true);
  }
  const incremental = project.output('sprites/hero-0.png');
  project.remove('.kiln');
  project.remove('build');
  project.build();
  expect(project.output('sprites/hero-0.png').equals(incremental)).toBe(true);
});
