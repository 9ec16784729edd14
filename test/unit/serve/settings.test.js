import { symlinkSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { editToml } from '../../../src/serve/toml-edit.ts';
import { ask, eventually, saveSettings, serveProject } from '../../support/live.js';
import { seeded } from '../../support/random.js';
import { noiseSprite } from '../../support/sprites.js';

const PNG = noiseSprite(1, 16, 16);
const detailOf = async (server, key) =>
  JSON.parse((await ask(server, `/_kiln/api/asset?${new URLSearchParams({ key })}`)).text);

test.each([
  ['# why\r\na  = 1 # "one"\r\nb = 2\r\n', ['a'], 3, '# why\r\na  = 3 # "one"\r\nb = 2\r\n'],
  ['a = "x # y" # z', ['a'], 'w', 'a = "w" # z\n'],
  ['a = [\n  1, # one\n  2,\n]\nb = 2\n', ['a'], undefined, 'b = 2\n'],
  ['s = """\na = 1\n"""\n', ['a'], 2, 's = """\na = 1\n"""\na = 2\n'],
  ['[t]\na = 1\n', ['a'], [1, 0.5], 'a = [1, 0.5]\n[t]\na = 1\n'],
  ['[t]\na = 1\n\n[u]\nb = 1\n', ['t', 'b'], true, '[t]\na = 1\nb = true\n\n[u]\nb = 1\n'],
  ['[t]\na = 1\n', ['t', 'a'], undefined, ''],
  ['t = { a = 1, b = 2 } # both\n', ['t', 'a'], undefined, 't = { b = 2 } # both\n'],
  ['[axes]\nwght = 1\n', ['axes'], { wght: 2 }, 'axes = { wght = 2 }\n'],
  ['', ['t', 'a'], 'x"\nb = 1', 't.a = "x\\"\\nb = 1"\n'],
])('editing %j at %j', (text, path, value, expected) => {
  expect(editToml(text, path, value)).toBe(expected);
});

test('any run of edits sets what it should and keeps the comments', () => {
  const starts = ['', 'a = 1', '[t]\nx = 1\n[u]', 't = { x = [1,\n2] }', '"a" = \'=\'\r\nt.x = 1\r\n', '[t.x]\nk = 1'];
  const values = [undefined, undefined, 1, 0.5, true, '#="\'\n', [1, 2], { 'k k': 1 }];
  for (let seed = 0; seed < 200; seed++) {
    const bytes = [...seeded(seed).bytes(20)];
    const pick = (list) => list[bytes.pop() % list.length];
    let text = `# kept\n${pick(starts)}`;
    for (let step = 0; step < 8; step++) {
      const [[first, second], value] = [pick([['a'], ['b'], ['t', 'x'], ['t', 'y'], ['u', 'x']]), pick(values)];
      const wanted = parse(text);
      wanted[first] = second ? { ...wanted[first], [second]: value } : value;
      if (second && JSON.stringify(wanted[first]) === '{}') delete wanted[first];
      text = editToml(text, second ? [first, second] : [first], value);
      expect(parse(text), text).toEqual(wanted);
      expect(text).toContain('# kept');
    }
  }
});

test('a saved setting is cooked, and taking the last one away deletes the file', async () => {
  const { live, project } = await serveProject({ 'assets/a.png': PNG });
  await saveSettings(live, 'a.png', { table: 'texture', key: 'max_size', value: 4 });
  expect(String(project.read('assets/a.png.import.toml'))).toBe('max_size = 4\n');
  await eventually(() => expect(project.manifest().assets['a.png'].meta.width).toBe(4));
  const { settings } = await detailOf(live, 'a.png');
  expect(settings.tables[0].fields).toContainEqual({ key: 'max_size', kind: 'number', inherited: 0, own: 4 });
  await saveSettings(live, 'a.png', { table: 'texture', key: 'max_size' });
  expect(project.exists('assets/a.png.import.toml')).toBe(false);
});

test('a key that two plugins have goes to the one that was meant', async () => {
  const { live, project } = await serveProject({ 'kiln.toml': '[atlas]\nfolders = ["ui"]', 'assets/ui/a.png': PNG });
  await saveSettings(live, 'ui', { table: 'texture', key: 'max_size', value: 64 });
  await saveSettings(live, 'ui', { table: 'atlas', key: 'max_size', value: 128 });
  await saveSettings(live, 'ui/a.png', { table: 'atlas', key: 'pivot', value: [0.5, 1] });
  expect(parse(String(project.read('assets/ui.import.toml')))).toEqual({ max_size: 128, texture: { max_size: 64 } });
  await eventually(() =>
    expect(JSON.parse(project.output('ui-0.json')).frames['a.png'].pivot).toEqual({ x: 0.5, y: 1 }),
  );
});

test('the file is found however it is spelt, and its comments stay', async () => {
  const [source, sidecar] = ['assets/e\u0301.png', 'assets/e\u0301.png.Import.toml'];
  const { live, project } = await serveProject({ [source]: PNG, [sidecar]: '\uFEFF# small\r\nmax_size = 8\r\n' });
  await saveSettings(live, 'é.png', { table: 'texture', key: 'max_size', value: 4 });
  expect(String(project.read(sidecar))).toBe('# small\r\nmax_size = 4\r\n');
});

test('what a build would refuse is not saved', async () => {
  const files = {
    'assets/a.png': PNG,
    'assets/a.png.import.toml': 'quality = 5',
    'assets/b.png': PNG,
    'other.toml': '',
  };
  const { live, project } = await serveProject(files);
  symlinkSync(project.path('other.toml'), project.path('assets/b.png.import.toml'));
  const refusals = [
    ['a.png', { table: 'texture', key: 'quality', value: 500 }, 422],
    ['a.png', { table: 'texture', key: 'qualty', value: 5 }, 422],
    ['a.png', { table: 'command', key: 'run', value: ['x'] }, 422],
    ['a.png', { text: '[command]\nrun = ["x"]', replaces: 'quality = 5' }, 422],
    ['a.png', { text: 'quality = ', replaces: 'quality = 5' }, 422],
    ['a.png', { text: '', replaces: 'quality = 4' }, 409],
    ['a.png', { table: 'texture', key: 'scales', value: [null] }, 422],
    ['a.png', [], 400],
    ['a.png', { text: '#'.repeat(2 ** 21), replaces: 'quality = 5' }, 413],
    ['../other.toml', { text: 'skip = true', replaces: '' }, 404],
    ['b.png', { text: 'skip = true', replaces: '' }, 404],
  ];
  for (const [key, edit, status] of refusals) {
    expect((await saveSettings(live, key, edit)).status, JSON.stringify(edit).slice(0, 80)).toBe(status);
  }
  expect(String(project.read('assets/a.png.import.toml'))).toBe('quality = 5');
  expect(String(project.read('other.toml'))).toBe('');
});

test('a broken file can be read and mended as text', async () => {
  const { live, project } = await serveProject({ 'assets/a.png': PNG, 'assets/a.png.import.toml': 'qualty = 5' });
  const { settings, diagnostics } = await detailOf(live, 'a.png');
  expect(diagnostics[0].message).toContain('did you mean "quality"');
  await saveSettings(live, 'a.png', { text: 'quality = 5', replaces: settings.text });
  await eventually(() => expect(project.outputs()).toEqual(['a.png']));
});
