import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AWKWARD_NAME, createGame, packageTable, snapshot } from '../../support/packaging.js';
import { listFiles } from '../../support/project.js';

const SITE = { 'main.js': 'console.log("one")', 'assets/a.txt': 'a' };

function withTarget(steps, settings = {}) {
  const source = `import { defineTarget } from 'kiln-pipeline'; export default defineTarget({ name: 'kiosk', ${steps} });`;
  return createGame(settings, { 'assets/a.txt': 'a', 'plugins/kiosk.mjs': source });
}

test("a project's own target runs its steps in order, between the hooks", () => {
  const hook = (word) => [
    [process.execPath, '-e', `fs.appendFileSync('log', '${word} ' + process.env.KILN_NAME + process.argv[1])`, '$HOME'],
  ];
  const game = withTarget(
    `pack: (files) => new Map([...files, ['steps', 'pack']]),
     compile: (files) => new Map([...files, ['steps', files.get('steps') + ' compile']])`,
    { name: AWKWARD_NAME, before: hook('before'), after: hook('after') },
  );
  expect(game.package('kiosk').files).toEqual(['assets/a.txt', 'assets/kiln-manifest.json', 'steps']);
  expect(game.read('dist/kiosk/steps').toString()).toBe('pack compile');
  expect(game.read('log').toString()).toBe(`before ${AWKWARD_NAME}$HOMEafter ${AWKWARD_NAME}$HOME`);
  game.package('kiosk', '--no-compile');
  expect(game.read('dist/kiosk/steps').toString()).toBe('pack');
});

test('a missing tool is an error before anything is cooked, and doctor says how to get it', () => {
  const game = withTarget(`tools: () => [{ name: 'oven', path: undefined, install: 'buy one' }]`);
  expect(game.tryPackage('kiosk')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('oven was not found: buy one'),
  });
  expect(game.exists('build')).toBe(false);
  expect(game.kiln('doctor').stdout).toMatch(/kiosk: not ready\n {2}missing {2}oven: buy one/);
  expect(game.package('kiosk', '--no-compile').files).toContain('assets/a.txt');
});

test.each(['[target.wbe]', '[[rule]]\nmatch = "a.txt"\nasset = { platforms = ["wbe"] }'])(
  'a misspelt target name is an error: %j',
  (text) => {
    const game = createGame({ entry: 'main.js' }, SITE);
    game.write({ 'kiln.toml': `${game.read('kiln.toml')}\n${text}` });
    expect(game.tryPackage('web')).toMatchObject({ status: 1, stderr: expect.stringContaining('did you mean "web"') });
  },
);

test('an unknown or missing target is wrong usage', () => {
  const game = createGame({}, SITE);
  expect(game.tryPackage('linx')).toMatchObject({ status: 2, stderr: expect.stringContaining('did you mean "linux"') });
  expect(game.kiln('package').status).toBe(2);
});

test("a target's settings and platform filters apply", () => {
  const game = createGame({}, { ...SITE, 'assets/desktop.txt': 'd' });
  const rule = '[[rule]]\nmatch = "desktop.txt"\nasset = { platforms = ["linux"] }\n';
  game.write({ 'kiln.toml': `${rule}[target.web]\npackage = { name = "On the web" }\n` });
  const { files } = game.package('web', '--dev');
  expect(files).toContain('assets/a.txt');
  expect(files).not.toContain('assets/desktop.txt');
  expect(game.read('dist/web/index.html').toString()).toContain('<title>On the web</title>');
});

test.each([
  ['a bad asset', { 'assets/bad.png': 'not a picture' }, 'bad.png'],
  ['bad code', { 'main.js': '\nlet = = 1' }, 'main.js:2'],
  [
    'a failed hook',
    { 'kiln.toml': packageTable({ before: [[process.execPath, '-e', 'process.exit(3)']] }) },
    'exit status 3',
  ],
])('the last good package survives %s', (_, damage, message) => {
  const game = createGame({}, SITE);
  game.package('web');
  const good = snapshot(game.path('dist/web'));
  game.write({ 'assets/a.txt': 'b', ...damage });
  expect(game.tryPackage('web')).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(snapshot(game.path('dist/web'))).toEqual(good);
});

test('the last good package survives a kill while the next is being written', () => {
  // The last file kills the process when it is asked for after the first has been written.
  const game = withTarget(`pack: (files) => !files.has('assets/b.txt') ? files : new Map([...files, ['last', {
    get file() {
      if (process.getBuiltinModule('fs').existsSync('dist/kiosk/.kiln-staging/0')) process.kill(process.pid, 'SIGKILL');
      return 'kiln.toml';
    },
  }]])`);
  game.package('kiosk');
  const good = snapshot(game.path('dist/kiosk'));
  game.write({ 'assets/a.txt': 'changed', 'assets/b.txt': 'b' });
  expect(game.tryPackage('kiosk').status).not.toBe(0);
  expect(game.exists('dist/kiosk/.kiln-staging/0')).toBe(true);
  expect(snapshot(game.path('dist/kiosk'))).toMatchObject(good);

  game.write({ 'assets/a.txt': 'a' });
  game.remove('assets/b.txt');
  game.package('kiosk');
  expect(snapshot(game.path('dist/kiosk'))).toEqual(good);
});

test("old files go and the user's own stay, even after the cache is deleted", () => {
  const game = createGame({}, { ...SITE, 'out/notes.txt': 'mine', 'out/assets/a.txt': 'a' });
  game.package('web', '-o', 'out', '--dev');
  game.remove('.kiln');
  const { files } = game.package('web', '-o', 'out');
  expect(listFiles(game.path('out'))).toEqual(['.kiln-package.json', 'assets/a.txt', 'notes.txt', ...files].sort());
});

test("a file of the user's in the package's way is an error until --adopt", () => {
  const game = createGame({}, { ...SITE, 'out/index.html': 'mine' });
  expect(game.tryPackage('web', '-o', 'out')).toMatchObject({ status: 1, stderr: expect.stringContaining('--adopt') });
  expect(readdirSync(game.path('out'))).toEqual(['index.html']);
  game.package('web', '-o', 'out', '--adopt');
  expect(game.read('out/index.html').toString()).toContain('<script');
});

test('a file where a folder goes is an error before anything is moved', () => {
  const game = createGame({ loose: true }, { ...SITE, 'out/assets': 'mine' });
  expect(game.tryPackage('web', '-o', 'out').stderr).toContain('a file lies where this folder goes');
  expect(readdirSync(game.path('out'))).toEqual(['assets']);
});

test.each(['.', 'assets', 'assets/site'])('a package folder at %s, over the sources, is refused', (folder) => {
  const game = createGame({}, SITE);
  expect(game.tryPackage('web', '-o', folder).stderr).toContain('overlaps a source folder');
  expect(listFiles(game.root)).toEqual(['assets/a.txt', 'kiln.toml', 'main.js']);
});

test('a path that leaves the package is refused', () => {
  const game = withTarget(`pack: () => new Map([['../escaped', 'x']])`);
  expect(game.tryPackage('kiosk').stderr).toContain('not a path inside the package');
  expect(game.exists('dist/escaped')).toBe(false);
});
