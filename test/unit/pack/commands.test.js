import { mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { noise, prose } from '../../support/packs.js';
import { createProject, listFiles } from '../../support/project.js';

const SOURCES = { 'assets/a.txt': prose(2000), 'assets/sub/b.bin': noise(500) };

function pass(project, ...args) {
  const { status, stdout, stderr } = project.kiln(...args, '--json');
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}
function fail(project, expectedStatus, ...args) {
  const { status, stderr } = project.kiln(...args);
  expect(status, stderr).toBe(expectedStatus);
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr;
}
const pathsIn = (project, file) => pass(project, 'info', file).entries.map(({ path }) => path);

test("a bundle holds what the build ships, and neither the user's files nor a deleted source's", () => {
  const project = createProject({ ...SOURCES, 'assets/gone.txt': 'x', 'build/assets/notes.txt': 'mine' });
  pass(project, 'bundle');
  project.remove('assets/gone.txt');
  expect(pass(project, 'bundle')).toMatchObject({ removed: 1, packs: [{ entries: 3 }] });
  expect(pass(project, 'verify', 'build/assets.kpak')).toMatchObject({ ok: true, files: 3 });
  pass(project, 'extract', 'build/assets.kpak', '-o', 'out');
  expect(listFiles(project.path('out'))).toEqual(['a.txt', 'kiln-manifest.json', 'sub/b.bin']);
  for (const path of listFiles(project.path('out'))) expect(project.read(`out/${path}`)).toEqual(project.output(path));
});

test('clean builds at other times and paths give the same pack and an empty patch', () => {
  const [first, second] = [createProject(SOURCES), createProject(SOURCES)];
  utimesSync(second.path('assets/a.txt'), 1e9, 1e9);
  for (const name of ['a.kpak', 'a.zip']) {
    for (const project of [first, second]) pass(project, 'bundle', '-o', name);
    expect(second.read(name)).toEqual(first.read(name));
  }
  expect(pass(first, 'diff', 'a.kpak', second.path('a.kpak'), '-o', 'p')).toMatchObject({
    added: [],
    changed: [],
    removed: [],
  });
  pass(first, 'patch', 'a.kpak', 'p', '-o', 'b.kpak');
  expect(first.read('b.kpak')).toEqual(first.read('a.kpak'));
});

test('a failed build leaves the last good pack', () => {
  const project = createProject(SOURCES);
  pass(project, 'bundle', '-o', 'a.kpak');
  const good = project.read('a.kpak');
  project.write({ 'assets/broken.png': 'not a picture' });
  expect(fail(project, 1, 'bundle', '-o', 'a.kpak')).toContain('broken.png');
  expect(project.read('a.kpak')).toEqual(good);
});

test('[bundle] sets the output, the level, the roots and the groups', () => {
  const config =
    '[bundle]\noutput = "ship/game.kpak"\nlevel = 0\nroots = ["a.txt", "sub/**"]\n[bundle.groups]\nlate = ["sub/**"]\n';
  const project = createProject({ ...SOURCES, 'assets/unused.txt': 'x', 'kiln.toml': config });
  expect(pass(project, 'bundle').unused).toEqual(['unused.txt']);
  expect(pathsIn(project, 'ship/game.late.kpak')).toEqual(['kiln-manifest.json', 'sub/b.bin']);
  expect(pass(project, 'info', 'ship/game.kpak').entries[0]).toMatchObject({ path: 'a.txt', compression: 'none' });
});

test('a folder is packed without its hidden files or the pack itself, with dependencies from sidecars', () => {
  const sidecar = '\uFEFF{"output": "m\\\\a.mesh", "dependencies": ["t\\\\b.png"]}\r\n';
  const project = createProject({
    'd/m/a.mesh': 'a',
    'd/m/a.meta.json': sidecar,
    'd/t/b.png': 'b',
    'd/.env': 'secret',
  });
  for (const _ of [1, 2]) expect(pass(project, 'bundle', 'd', '-o', 'd/a.forgepak').hidden).toEqual(['.env']);
  expect(pass(project, 'info', 'd/a.forgepak').entries).toMatchObject([
    { path: 'm/a.mesh', dependencies: ['t/b.png'] },
    { path: 't/b.png' },
  ]);
  pass(project, 'bundle', 'd', '-o', 'a.kpak', '--pattern', '*.png');
  expect(pathsIn(project, 'a.kpak')).toEqual(['t/b.png']);
});

test('wrong usage is refused before anything is built', () => {
  const project = createProject(SOURCES);
  expect(fail(project, 2, 'bundle', '-o', 'a.rar')).toContain('.kpak');
  expect(fail(project, 2, 'bundle', '--level', 'max')).toContain('level');
  expect(fail(project, 2, 'bundle', '-o', 'assets/a.kpak')).toContain('source folder');
  expect(project.exists('build')).toBe(false);
});

test('a link that leaves a packed folder, or loops, is an error', () => {
  const project = createProject({ 'd/a': 'a', 'private/key': 'secret' });
  for (const [target, message] of [
    ['private', 'leaves the folder'],
    ['d', 'leads back'],
  ]) {
    symlinkSync(project.path(target), project.path('d/link'), 'junction');
    expect(fail(project, 1, 'bundle', 'd', '-o', 'a.zip')).toContain(message);
    project.remove('d/link');
  }
});

test('a flipped bit, a cut file and an entry named ../x are refused, and nothing is written', () => {
  const project = createProject({ 'd/a.bin': noise(100), 'd/zz/x': noise(100, 1) });
  for (const name of ['a.kpak', 'a.pak', 'a.zip']) pass(project, 'bundle', 'd', '-o', name);
  const good = project.read('a.kpak');
  const escaping = (name) => Buffer.from(project.read(name).toString('latin1').replaceAll('zz/x', '../x'), 'latin1');
  project.write({
    flipped: good.with(-1, good.at(-1) ^ 1),
    cut: good.subarray(0, -1),
    pak: escaping('a.pak'),
    zip: escaping('a.zip'),
  });
  for (const [file, message] of Object.entries({
    flipped: '"zz/x" is damaged',
    cut: 'ends early',
    pak: '../x',
    zip: '../x',
  })) {
    expect(fail(project, 1, 'verify', file)).toContain(message);
    expect(fail(project, 1, 'extract', file, '-o', 'box/out')).toContain(message);
  }
  expect(listFiles(project.path('box'))).toEqual([]);
});

test('extracting replaces a different file only with --force, and never writes through a link', () => {
  const project = createProject({ 'd/sub/a': 'packed', 'out/sub/a': 'mine', 'elsewhere/keep': '' });
  pass(project, 'bundle', 'd', '-o', 'a.kpak');
  expect(fail(project, 1, 'extract', 'a.kpak', '-o', 'out')).toContain('--force');
  expect(`${project.read('out/sub/a')}`).toBe('mine');
  pass(project, 'extract', 'a.kpak', '-o', 'out', '--force');
  pass(project, 'extract', 'a.kpak', '-o', 'out');
  expect(`${project.read('out/sub/a')}`).toBe('packed');

  mkdirSync(project.path('linked'));
  symlinkSync(project.path('elsewhere'), project.path('linked/sub'), 'junction');
  expect(fail(project, 1, 'extract', 'a.kpak', '-o', 'linked', '--force')).toContain('link');
  expect(listFiles(project.path('elsewhere'))).toEqual(['keep']);
});

test('verifying a format without checksums says so', () => {
  const project = createProject(SOURCES);
  pass(project, 'bundle', 'assets', '-o', 'a.pak');
  expect(pass(project, 'verify', 'a.pak').diagnostics).toMatchObject([{ severity: 'warning', file: 'a.pak' }]);
});
