import { cpSync, readdirSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { build, withProject } from '../../../dist/index.js';
import { createProject, listFiles } from '../../support/project.js';
import { PAGE_PLUGIN, png, snapshot, startKiln } from './fixtures.js';

const counts = ({ cooked, restored, unchanged, removed, failed }) => [cooked, restored, unchanged, removed, failed];
const WEBP = '[texture]\noutput_format = "webp"\n';

/** Builds until no file is too young for its stat to be trusted. */
async function idleProject({ root: cwd }) {
  await build({ cwd });
  await new Promise((resolve) => setTimeout(resolve, 60));
  await build({ cwd });
  return build({ cwd });
}

test('a second build does nothing, and neither does touching every file', () => {
  const project = createProject({ 'assets/a.png': png(1), 'assets/b.txt': 'b', 'kiln.toml': WEBP });
  expect(counts(project.build())).toEqual([2, 0, 0, 0, 0]);
  const written = statSync(project.path('build/assets/a.webp')).ctimeMs;
  expect(counts(project.build())).toEqual([0, 0, 2, 0, 0]);
  for (const path of ['assets/a.png', 'assets/b.txt', 'kiln.toml']) utimesSync(project.path(path), 1, 1);
  expect(counts(project.build())).toEqual([0, 0, 2, 0, 0]);
  expect(statSync(project.path('build/assets/a.webp')).ctimeMs).toBe(written);
});

test('an edit that keeps the size and mtime is rebuilt, however soon it follows a build', async () => {
  const project = createProject({ 'assets/a.txt': '00' });
  await withProject({ cwd: project.root }, async ({ build }) => {
    for (let round = 10; round < 40; round++) {
      project.write({ 'assets/a.txt': `${round}` });
      utimesSync(project.path('assets/a.txt'), 1000, 1000);
      await build();
      expect(String(project.output('a.txt'))).toBe(`${round}`);
    }
  });
});

test.each([
  ['a new file', (project) => project.write({ 'assets/dir/new.txt': '' }), ['dir/a.txt', 'dir/new.txt']],
  ['a new ignore pattern', (project) => project.write({ 'kiln.toml': 'pipeline.ignore = ["a.txt"]' }), []],
  [
    'another source folder',
    (project) => project.write({ 'kiln.toml': 'pipeline.source_dir = "assets/dir"' }),
    ['a.txt'],
  ],
  ['a deleted output', (project) => project.remove('build/assets/dir/a.txt'), ['dir/a.txt']],
])('a project that has long been idle still notices %s', async (_, change, outputs) => {
  const project = createProject({ 'assets/dir/a.txt': 'a', 'kiln.toml': '' });
  await idleProject(project);
  change(project);
  project.build();
  expect(project.outputs()).toEqual(outputs);
});

test('a copy of an idle project looks at its own sources, and an idle result still lists everything', async () => {
  const project = createProject({ 'assets/a.txt': 'a' });
  const { sources, outputs } = await idleProject(project);
  expect([sources.get('a.txt'), outputs.size]).toMatchObject([
    { file: project.path('assets/a.txt'), status: 'UNCHANGED' },
    2,
  ]);
  const copy = createProject();
  cpSync(project.root, copy.root, { recursive: true });
  copy.write({ 'assets/a.txt': 'b' });
  copy.build();
  expect(String(copy.output('a.txt'))).toBe('b');
});

test('sources are reported as new, changed or unchanged, with their SHA-256', async () => {
  const project = createProject({ 'assets/same.txt': 'abc', 'assets/edited.txt': '1' });
  await build({ cwd: project.root });
  project.write({ 'assets/edited.txt': '2', 'assets/added.txt': '' });
  const { sources } = await build({ cwd: project.root });
  expect([...sources].map(([path, { status }]) => `${path} ${status}`)).toEqual([
    'added.txt NEW',
    'edited.txt CHANGED',
    'same.txt UNCHANGED',
  ]);
  expect(sources.get('same.txt').hash).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});

test('a changed read rebuilds its readers and nothing else, even if it was missing before', () => {
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'assets/a.page': 'read part.txt',
    'assets/b.page': 'list text/**',
    'assets/c.page': 'plain',
  });
  project.build();
  project.write({ 'assets/part.txt': 'one' });
  expect(counts(project.build())).toEqual([2, 0, 2, 0, 0]);
  expect(String(project.output('a.html'))).toBe('one');
  project.write({ 'assets/part.txt': 'two', 'assets/text/x.txt': '' });
  expect(counts(project.build())).toEqual([4, 0, 1, 0, 0]);
  expect(String(project.output('b.html'))).toBe('text/x.txt');
  project.write({ 'assets/part.txt': 'one' });
  expect(counts(project.build())).toEqual([0, 2, 3, 0, 0]);
  expect(String(project.output('a.html'))).toBe('one');
});

test('a setting rebuilds only the assets it applies to', () => {
  const project = createProject({ 'assets/ui/a.png': png(1), 'assets/b.png': png(2), 'assets/c.txt': '' });
  project.build();
  project.write({ 'kiln.toml': '[[rule]]\nmatch = "ui/**"\ntexture = { output_format = "webp" }' });
  expect(counts(project.build())).toEqual([1, 0, 2, 0, 0]);
  expect(project.outputs()).toEqual(['b.png', 'c.txt', 'ui/a.webp']);
});

test('a deleted or renamed source loses its outputs and folders, with or without the cache', () => {
  const project = createProject({ 'assets/old/a.txt': 'a', 'assets/b.txt': 'b', 'assets/c.txt': 'c' });
  project.build();
  renameSync(project.path('assets/old'), project.path('assets/new'));
  expect(project.build().removed).toBe(1);
  project.remove('assets/b.txt');
  project.remove('.kiln');
  expect(project.build().removed).toBe(1);
  expect(project.outputs()).toEqual(['c.txt', 'new/a.txt']);
  expect(readdirSync(project.path('build/assets')).sort()).toEqual(['c.txt', 'kiln-manifest.json', 'new']);
});

test('deleted or altered outputs are restored from the cache', () => {
  const project = createProject({
    'assets/a.png': png(1),
    'assets/b.txt': 'b',
    'assets/c.txt': 'c',
    'kiln.toml': WEBP,
  });
  project.build();
  const clean = snapshot(project.path('build/assets'));
  project.remove('build/assets/a.webp');
  project.write({ 'build/assets/b.txt': 'x', 'build/assets/kiln-manifest.json': '{' });
  expect(counts(project.build())).toEqual([0, 2, 1, 0, 0]);
  expect(snapshot(project.path('build/assets'))).toEqual(clean);
  project.remove('build');
  expect(counts(project.build())).toEqual([0, 3, 0, 0, 0]);
  expect(snapshot(project.path('build/assets'))).toEqual(clean);
});

test('with the manifest deleted, stale outputs still go', () => {
  const project = createProject({ 'assets/a.txt': 'a', 'assets/b.txt': 'b' });
  project.build();
  for (const path of ['assets/a.txt', 'build/assets/kiln-manifest.json']) project.remove(path);
  project.build();
  expect(project.outputs()).toEqual(['b.txt']);
});

test('a damaged cache costs work, never a wrong output', () => {
  const project = createProject({ 'assets/a.png': png(1), 'kiln.toml': WEBP });
  project.build();
  const clean = snapshot(project.path('build/assets'));
  for (const path of listFiles(project.path('.kiln'))) {
    const bytes = project.read(join('.kiln', path));
    bytes[Math.max(0, bytes.length - 12)] ^= 1;
    writeFileSync(project.path(join('.kiln', path)), bytes);
  }
  project.remove('build');
  expect(project.build().cooked).toBe(1);
  expect(snapshot(project.path('build/assets'))).toEqual(clean);
});

test('a project copied with its cache cooks nothing and gives the same bytes', () => {
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'assets/a.page': 'link b.png',
    'assets/b.png': png(1),
    'kiln.toml': WEBP,
  });
  project.build();
  const copy = createProject();
  cpSync(project.root, copy.root, { recursive: true });
  expect(counts(copy.build())).toEqual([0, 0, 2, 0, 0]);
  copy.remove('build');
  expect(counts(copy.build('-j', '1'))).toEqual([0, 2, 0, 0, 0]);
  expect(snapshot(copy.path('build/assets'))).toEqual(snapshot(project.path('build/assets')));
});

test('after a kill, finished jobs are not redone, and a reverted edit leaves no trace', async () => {
  const project = createProject({ 'plugins/page.js': PAGE_PLUGIN, 'assets/a.page': 'first', 'assets/b.page': 'b' });
  project.build();
  project.write({ 'assets/a.page': 'gate never', 'assets/b.page': 'a longer page, which starts first' });
  const { child, printed, exited } = startKiln(project, '-v', '-j', '2');
  await vi.waitUntil(() => printed.stderr.includes('cooked b.page'), { timeout: 60_000 });
  child.kill('SIGKILL');
  await exited;
  project.write({ 'assets/a.page': 'first' });
  expect(counts(project.build())).toEqual([0, 1, 1, 0, 0]);
  expect(project.outputs()).toEqual(['a.html', 'b.html']);
  expect(project.kiln('verify').status).toBe(0);
});

test('of two builds at once, one waits', async () => {
  const project = createProject({ 'plugins/page.js': PAGE_PLUGIN, 'assets/a.page': 'gate open\ndone' });
  const builds = [startKiln(project, '--json'), startKiln(project, '--json')];
  await vi.waitUntil(() => builds.some(({ printed }) => printed.stderr.includes('waiting for another build')), {
    timeout: 60_000,
  });
  project.write({ open: '' });
  const results = await Promise.all(builds.map(({ exited }) => exited));
  expect(results.map(({ stdout }) => JSON.parse(stdout).cooked).sort()).toEqual([0, 1]);
  expect(String(project.output('a.html'))).toBe('done');
});

test('a source that changes while it waits its turn is built as it now is', async () => {
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'assets/a.page': 'gate open\nread b.txt',
    'assets/b.txt': 'old',
  });
  const { printed, exited } = startKiln(project, '-v', '-j', '2');
  await vi.waitUntil(() => printed.stderr.includes('cooked b.txt'), { timeout: 60_000 });
  project.write({ 'assets/b.txt': 'new', open: '' });
  expect((await exited).status).toBe(0);
  expect([project.output('a.html'), project.output('b.txt')].map(String)).toEqual(['new', 'new']);
});

test('--dry-run reports the work and writes nothing; --force does it all again', () => {
  const project = createProject({ 'assets/a.txt': 'a', 'assets/b.txt': 'b', 'assets/c.txt': 'c' });
  expect(project.build('--dry-run').cooked).toBe(3);
  expect(readdirSync(project.root)).toEqual(['assets']);
  project.build();
  project.write({ 'assets/a.txt': 'edited' });
  project.remove('assets/b.txt');
  const before = snapshot(project.root);
  expect(counts(project.build('--dry-run'))).toEqual([1, 0, 1, 1, 0]);
  expect(snapshot(project.root)).toEqual(before);
  expect(counts(project.build('--force'))).toEqual([2, 0, 0, 1, 0]);
});

test("--plugin leaves other plugins' outputs alone until the next full build", () => {
  const project = createProject({ 'assets/a.png': png(1), 'assets/b.txt': 'old', 'assets/c.txt': 'c' });
  project.build();
  project.write({ 'assets/a.png': png(2), 'assets/b.txt': 'new' });
  project.remove('assets/c.txt');
  expect(project.build('--plugin', 'texture').cooked).toBe(1);
  expect([project.outputs(), String(project.output('b.txt'))]).toEqual([['a.png', 'b.txt', 'c.txt'], 'old']);
  expect(counts(project.build())).toEqual([1, 0, 1, 1, 0]);
});

test('verify names each difference from a clean build, and mends none', () => {
  const project = createProject({ 'assets/a.txt': 'a', 'assets/b.txt': 'b', 'assets/c.txt': 'c' });
  project.build();
  expect(project.kiln('verify').status).toBe(0);
  project.write({ 'build/assets/a.txt': 'x' });
  project.remove('build/assets/b.txt');
  project.remove('assets/c.txt');
  const { status, stderr } = project.kiln('verify');
  expect(status).toBe(1);
  expect(stderr).toMatch(/a\.txt: it differs[\s\S]*b\.txt: it is missing[\s\S]*c\.txt: a clean build does not make it/);
  expect(String(project.output('a.txt'))).toBe('x');
});

test('the cache stays within its limit, and can be emptied', () => {
  const pages = Object.fromEntries(
    Array.from({ length: 10 }, (_, index) => [`assets/${index}.page`, `${index}\n`.repeat(5000)]),
  );
  const project = createProject({
    ...pages,
    'plugins/page.js': PAGE_PLUGIN,
    'kiln.toml': '[cache]\nmax_size = "50 kB"',
  });
  project.build();
  const usage = JSON.parse(project.kiln('cache', '--json').stdout);
  expect(usage.bytes).toBeGreaterThan(10_000);
  expect(usage.bytes).toBeLessThanOrEqual(50_000);
  expect(project.outputs()).toHaveLength(10);
  expect(JSON.parse(project.kiln('cache', 'clear', '--json').stdout).entries).toBe(0);
});

test("a watcher's list of changes gives the same result as a full scan", async () => {
  const project = createProject({ 'assets/a.txt': '1', 'assets/dir/b.txt': 'b' });
  await withProject({ cwd: project.root }, async ({ build }) => {
    const after = async (...paths) =>
      (await build({ changed: paths.map(project.path) })).changes.map(({ key, outcome }) => `${outcome} ${key}`);
    await build();
    project.write({ 'assets/a.txt': '2' });
    expect(await after('assets/a.txt', 'assets/a.txt~')).toEqual(['cooked a.txt']);
    project.write({ 'assets/c.txt': 'c' });
    expect(await after('assets/c.txt')).toEqual(['cooked c.txt']);
    project.remove('assets/dir');
    expect(await after('assets/dir')).toEqual(['removed dir/b.txt']);
  });
  expect(project.kiln('verify').status).toBe(0);
});
