import { posix } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { noiseSprite } from '../../support/sprites.js';

const IMAGE = noiseSprite(1, 40, 24);
const HASHED_WEBP = '[pipeline]\nhash_names = true\n[texture]\noutput_format = "webp"\n';
const sheet = (image) => `{ "frames": {}, "meta": { "image": "${image}" } }`;
const mainFile = (project, source) => project.manifest().assets[source].files[0];
const textOf = (project, source) => project.output(mainFile(project, source)).toString();

test('JSON saved as UTF-16 or with a BOM ships as plain UTF-8', () => {
  const text = '{ "name": "Zoë 漢 😀" }';
  const little = Buffer.from(`\ufeff${text}`, 'utf16le');
  const project = createProject({
    'assets/a.json': `\ufeff${text}`,
    'assets/b.json': little,
    'assets/c.JSON': Buffer.from(little).swap16(),
  });
  project.build();
  expect(project.outputs().map((file) => project.output(file).toString())).toEqual([text, text, text]);
});

test('bad JSON and TOML fail with their lines, unless checking is off', () => {
  const project = createProject({
    'assets/a.json': '{\n  // why\n}',
    'assets/b.toml': 'big = 9223372036854775807\n\nb = ',
    'assets/c.json': Buffer.from('"caf\xe9"', 'latin1'),
  });
  expect(project.tryBuild()).toMatchObject({
    status: 1,
    diagnostics: [
      { file: 'a.json', line: 2 },
      { file: 'b.toml', line: 3 },
      { file: 'c.json', message: expect.stringContaining('UTF-8') },
    ],
  });
  project.write({ 'kiln.toml': '[data]\ncheck = false' });
  project.build();
  expect(project.output('c.json')).toEqual(project.read('assets/c.json'));
});

test('by default every file ships as it is, and a preset minifies JSON', () => {
  const files = {
    'assets/a.png': IMAGE,
    'assets/sheet.json': sheet('.\\/a.png'),
    'assets/ui.tsx': 'export const a = <map/>;',
    'assets/old.xml': Buffer.from('<a>caf\xe9</a>', 'latin1'),
    'assets/game.toml': '# Note\r\na = 1\r\n',
  };
  const project = createProject(files);
  project.build();
  for (const path of Object.keys(files)) expect(project.read(`build/${path}`), path).toEqual(project.read(path));
  project.build('--preset', 'web');
  expect(textOf(project, 'sheet.json')).toBe('{"frames":{},"meta":{"image":"a.webp"}}');
});

test('descriptors name the real file when their image is hashed, converted and in an atlas folder', async () => {
  const descriptors = {
    'data/set.tsx': '<tileset><image source="..\\Art\\SHEET.png"/></tileset>',
    'data/set.json': '{"tiledversion":"1","image":"../art/sheet.png"}',
    'data/font.fnt': 'info size=8\npage id=0 file=../art/sheet.png',
    'data/hero.atlas.txt': '../art/sheet.png\nsize: 40,24\n',
    'data/sheet.json': Buffer.from(`\ufeff${sheet('../art/sheet.png')}`, 'utf16le'),
    'data/sheet.xml': '<TextureAtlas imagePath="../art/sheet.png"/>',
  };
  const project = createProject({
    'kiln.toml': `${HASHED_WEBP}max_size = 16\n[atlas]\nfolders = ["art"]`,
    'assets/art/sheet.png': IMAGE,
    ...Object.fromEntries(Object.entries(descriptors).map(([path, data]) => [`assets/${path}`, data])),
  });
  expect(project.build().diagnostics).toEqual([]);
  const image = mainFile(project, 'art/sheet.png');
  expect(await sharp(project.output(image)).metadata()).toMatchObject({ format: 'webp', width: 40, height: 24 });
  for (const source of Object.keys(descriptors)) {
    expect(textOf(project, source)).toContain(`../${image}`);
    expect(project.manifest().assets[source].dependencies).toEqual(['art/sheet.png']);
  }
});

test('a new hash travels from an image through its tileset to the map, and maps may link to each other', () => {
  const map = (next) =>
    `<map><tileset source="set.tsx"/><property name="next" type="file" value="${next}"/><object template="box.tx"/></map>`;
  const project = createProject({
    'kiln.toml': HASHED_WEBP,
    'assets/a.png': IMAGE,
    'assets/set.tsx': '<tileset><image source="a.png"/></tileset>',
    'assets/box.tx': '<template><tileset source="set.tsx"/></template>',
    'assets/one.tmx': map('two.tmx'),
    'assets/two.tmx': map('one.tmx'),
  });
  project.build();
  const before = mainFile(project, 'set.tsx');
  project.write({ 'assets/a.png': noiseSprite(2, 40, 24) });
  project.build();
  const [set, box, two] = ['set.tsx', 'box.tx', 'two.tmx'].map((source) => posix.basename(mainFile(project, source)));
  expect(set).not.toBe(before);
  expect(textOf(project, 'one.tmx')).toBe(map(two).replace('set.tsx', set).replace('box.tx', box));
  expect(textOf(project, 'box.tx')).toContain(set);
});

test('a dangling reference is a warning, and the image beside the sheet still ships', () => {
  const xml = '<TextureAtlas imagePath="sheet.png"/>';
  const project = createProject({
    'kiln.toml': '[atlas]\nfolders = ["ui"]',
    'assets/ui/blue.xml': xml,
    'assets/ui/blue.png': IMAGE,
  });
  expect(project.build().diagnostics).toMatchObject([
    { severity: 'warning', file: 'ui/blue.xml', message: expect.stringContaining('"sheet.png"') },
  ]);
  expect(textOf(project, 'ui/blue.xml')).toBe(xml);
  expect(project.output('ui/blue.png')).toEqual(IMAGE);
});

test('a reference that leaves the sources is an error, and a URL is left alone', () => {
  const project = createProject({
    'secret.png': IMAGE,
    'assets/a.json': sheet('../secret.png'),
    'assets/b.json': sheet('data:image/png;base64,AAAA'),
  });
  expect(project.tryBuild()).toMatchObject({ status: 1, diagnostics: [{ severity: 'error', file: 'a.json' }] });
  expect(project.outputs()).toEqual(['b.json']);
});
