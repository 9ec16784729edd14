import { expect, test } from 'vitest';
import { satisfies } from '../../../src/targets/python/wheels.ts';
import { fileNameOf } from '../../../src/targets/setup.ts';
import {
  AWKWARD_FILE_NAME,
  AWKWARD_NAME,
  copyExample,
  createGame,
  snapshot,
  writeWheel,
} from '../../support/packaging.js';

test.each([[[]], [['--embedded']]])('the example has the same bytes in another folder, with %j', (flags) => {
  const [first, second] = [copyExample('lantern'), copyExample('lantern')];
  first.package('web', ...flags);
  second.package('web', '-j', '1', ...flags);
  expect(snapshot(second.path('dist/web'))).toEqual(snapshot(first.path('dist/web')));
});

test('names are hashed, and only what changed gets a new one', () => {
  const game = createGame({}, { 'main.ts': 'const longName: number = 1; console.log(longName)', 'assets/a.txt': 'a' });
  const [pack, script, page] = game.package('web').files;
  expect([pack, script, page].join(' ')).toMatch(/^assets\.\w+\.kpak game-\w+\.js index\.html$/);
  expect(game.read(`dist/web/${script}`).toString()).not.toContain('longName');
  game.write({ 'assets/a.txt': 'b' });
  expect(game.package('web').files).toEqual([expect.not.stringContaining(pack), script, page]);
});

test.each([
  ['a missing script', '<p>\n<script src="gone.js"></script>', 'index.html:2: "gone.js" was not found'],
  ['a missing image', '<img src="gone.png">', 'index.html:1: "gone.png" was not found'],
  [
    'a bad inline module',
    '<p>\n<script type="module">\nimport "./gone.js"</script>',
    'index.html:3: Could not resolve',
  ],
  ['a bad import map', '<script type="importmap">{</script>', 'index.html: the import map is not valid'],
  ['a page in UTF-16', Buffer.from('\uFEFF<p>', 'utf16le'), 'index.html: the file is not UTF-8'],
])('%s is named', (_, page, message) => {
  const game = createGame({}, { 'index.html': page, 'assets/a.txt': 'a' });
  expect(game.tryPackage('web')).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('an entry of the wrong kind, or none, is named', () => {
  expect(createGame({}, { Makefile: '' }).tryPackage('web').stderr).toContain('cannot be made from "Makefile"');
  expect(createGame({}).tryPackage('web').stderr).toContain('set [package] entry');
  expect(createGame({ entry: 'src\\gone.ts' }).tryPackage('web').stderr).toContain('"src/gone.ts" was not found');
});

test('a wheel that is missing is named, with what needs it', async () => {
  const game = createGame(
    { dependencies: ['Top-Level>=1'], wheels_dir: 'wheels' },
    { 'main.py': '', 'assets/a.txt': 'a' },
  );
  await writeWheel(game.path('wheels'), 'top_level', '1.0', '', ['lower (>=2)', 'pytest; extra == "test"']);
  await writeWheel(game.path('wheels'), 'lower', '1.9', '');
  expect(game.tryPackage('web').stderr).toContain('no wheel for "lower (>=2)", which Top-Level needs');
  await writeWheel(game.path('wheels'), 'lower', '2.10', '');
  const wheels = game.package('web').files.flatMap((path) => path.match(/[^/]+\.whl$/) ?? []);
  expect(wheels.sort()).toEqual(['lower-2.10-py3-none-any.whl', 'top_level-1.0-py3-none-any.whl']);
});

test.each([
  ['1.10', '>=1.9,<2', true],
  ['2.0', '>=1.9,<2', false],
  ['1.4.7', '~=1.4.2', true],
  ['1.5', '~=1.4.2', false],
  ['1.4.7', '==1.4.*', true],
  ['1.4', '!=1.4.0', false],
])('version %s against %s is %s', (version, specifiers, expected) => {
  expect(satisfies(version, specifiers)).toBe(expected);
});

test.each([
  [AWKWARD_NAME, AWKWARD_FILE_NAME],
  ['../..', 'game'],
  ['-rf', 'rf'],
  ['NUL', 'NUL_'],
  ['assets', 'assets_'],
])('the name %j gives the file name %j', (name, fileName) => {
  expect(fileNameOf(name)).toBe(fileName);
});

test.each([[[]], [['--dev']]])(
  'under "type": "commonjs", code that awaits an import still runs, with %j',
  async (flags) => {
    const game = createGame(
      {},
      {
        'package.json': '{ "type": "commonjs" }',
        'main.ts': 'import { start } from "./start.ts"; import old from "./old.js"; globalThis.started = start + old;',
        'start.ts': 'export const start: number = await Promise.resolve(40);',
        'old.js': 'module.exports = 2;',
        'assets/a.txt': 'a',
      },
    );
    const script = game.package('web', ...flags).files.find((name) => name.endsWith('.js'));
    globalThis.started = 0;
    await import(`data:text/javascript;base64,${game.read(`dist/web/${script}`).toString('base64')}`);
    expect(globalThis.started).toBe(42);
  },
);

test('a page is warned of the GPU textures that a native preset gives it', () => {
  const game = copyExample('lantern');
  const warnings = (preset) => game.kiln('package', '-t', 'web', '--preset', preset).stderr;
  expect(warnings('desktop')).toMatch(/warning: the desktop preset made textures such as ".*\.ktx2"/);
  expect(warnings('web')).not.toContain('KTX2');
});
