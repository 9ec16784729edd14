import { spawnSync } from 'node:child_process';
import { chmodSync, closeSync, ftruncateSync, openSync, statSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { CLI, createProject } from '../../support/project.js';
import { PAGE_PLUGIN, snapshot, startKiln } from '../../unit/build/fixtures.js';

function builtThenEdited() {
  const project = createProject({ 'assets/a.txt': 'old', 'assets/b.bin': 'old' });
  project.build();
  const before = snapshot(project.path('build/assets'));
  project.write({ 'assets/a.txt': 'new', 'assets/b.bin': Buffer.alloc(300_000, 1) });
  return { project, before };
}

test('when writes start to fail, the build stops by cause and the last outputs stay', () => {
  const { project, before } = builtThenEdited();
  const { status, stderr } = spawnSync('prlimit', ['--fsize=100000', process.execPath, CLI], {
    cwd: project.root,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: cannot write: EFBIG[^\n]*\n$/)]);
  expect(snapshot(project.path('build/assets'))).toEqual(before);
  project.build();
  expect(project.kiln('verify').status).toBe(0);
});

test('a read-only output folder is named, and nothing in it changes', () => {
  const { project, before } = builtThenEdited();
  chmodSync(project.path('build/assets'), 0o555);
  // Root is not bound by permissions unless it gives up that power.
  const bound = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : [];
  const [program, ...args] = [...bound, process.execPath, CLI];
  const { status, stderr } = spawnSync(program, args, { cwd: project.root, encoding: 'utf8' });
  chmodSync(project.path('build/assets'), 0o755);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: cannot write: EACCES[^\n]*build\/assets[^\n]*\n$/),
  ]);
  expect(snapshot(project.path('build/assets'))).toEqual(before);
});

test('Ctrl-C ends a build at once, and the next one cleans up after it', async () => {
  const project = createProject({ 'plugins/page.js': PAGE_PLUGIN, 'assets/a.page': 'gate never', 'assets/b.txt': 'b' });
  const { child, printed, exited } = startKiln(project, '-v', '-j', '2');
  await vi.waitUntil(() => printed.stderr.includes('cooked b.txt'), { timeout: 60_000 });
  child.kill('SIGINT');
  await exited;
  project.remove('assets/a.page');
  project.build();
  expect(project.outputs()).toEqual(['b.txt']);
});

test('a file too large to read whole is copied all the same', () => {
  const project = createProject({ 'assets/film.mp4': '' });
  const file = openSync(project.path('assets/film.mp4'), 'w');
  ftruncateSync(file, 2 ** 31 + 1);
  closeSync(file);
  project.build();
  expect(statSync(project.path('build/assets/film.mp4')).size).toBe(2 ** 31 + 1);
});
