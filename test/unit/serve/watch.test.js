import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, renameSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, watchProject } from '../../support/live.js';
import { CLI, createProject } from '../../support/project.js';
import { noiseSprite } from '../../support/sprites.js';

const holds = (project, path, text) => eventually(() => expect(String(project.output(path))).toBe(text));

const plugin = (body) => `import { suffix } from './_suffix.js';
export default { name: 'shout', extensions: ['.say'], process(asset, context) {
  context.emit(asset.name, ${body} + suffix);
} };`;

test('an edit cooks only that asset, and is reported once', async () => {
  const { project, live, changes, results } = await watchProject({ 'assets/a.txt': 'a', 'assets/b.txt': 'b' });
  project.write({ 'assets/a.txt': 'A' });
  await holds(project, 'a.txt', 'A');
  // Long enough for the build's own writes to come back as events.
  await sleep(300);
  await live.idle();
  expect(changes.slice(1)).toEqual([{ changed: ['a.txt'], removed: [] }]);
  expect(results.slice(1)).toMatchObject([{ cooked: 1, unchanged: 1 }]);
});

test('a save by way of a temporary file or a backup is one change, and no removal', async () => {
  const { project, changes } = await watchProject({ 'assets/a.txt': 'one' });
  project.write({ 'assets/a.txt.8f3k': 'two' });
  renameSync(project.path('assets/a.txt.8f3k'), project.path('assets/a.txt'));
  await holds(project, 'a.txt', 'two');
  renameSync(project.path('assets/a.txt'), project.path('assets/a.txt~'));
  await sleep(10);
  project.write({ 'assets/a.txt': 'three' });
  await holds(project, 'a.txt', 'three');
  expect(changes.slice(1)).toEqual([0, 1].map(() => ({ changed: ['a.txt'], removed: [] })));
});

test('a half-written image keeps its last output, and is no error if the rest follows', async () => {
  const [before, after] = [noiseSprite(1, 16, 16), noiseSprite(2, 16, 16)];
  let finish;
  const onEvent = ({ outcome }) => outcome === 'failed' && finish();
  const { project, results } = await watchProject({ 'assets/a.png': before }, { onEvent });
  const failed = new Promise((resolve) => {
    finish = resolve;
  });
  project.write({ 'assets/a.png': after.subarray(0, 200) });
  await failed;
  expect(project.output('a.png')).toEqual(before);
  appendFileSync(project.path('assets/a.png'), after.subarray(200));
  await eventually(() => expect(results.at(-1).changes).toMatchObject([{ reason: 'the source changed' }]));
  expect(project.output('a.png')).toEqual(after);
  expect(results.map(({ ok }) => ok)).toEqual([true, true]);
});

test('a broken asset is reported, and so is its mending', async () => {
  const { project, results } = await watchProject({ 'assets/a.json': '1' });
  project.write({ 'assets/a.json': '{' });
  await eventually(() => expect(results.at(-1).diagnostics).toMatchObject([{ severity: 'error', file: 'a.json' }]));
  expect(String(project.output('a.json'))).toBe('1');
  project.write({ 'assets/a.json': '1' });
  await eventually(() => expect(results.at(-1).ok).toBe(true));
});

test('folders that are made, renamed or replaced stay watched', async () => {
  const { project, changes } = await watchProject({ 'assets/old/a.txt': 'a' });
  project.write({ 'assets/new/deep/b.txt': 'b' });
  await holds(project, 'new/deep/b.txt', 'b');
  renameSync(project.path('assets/new'), project.path('assets/moved'));
  await holds(project, 'moved/deep/b.txt', 'b');
  expect(changes.at(-1)).toEqual({ changed: ['moved/deep/b.txt'], removed: ['new/deep/b.txt'] });
  project.write({ 'assets/moved/deep/b.txt': 'B' });
  await holds(project, 'moved/deep/b.txt', 'B');

  project.remove('assets');
  project.write({ 'assets/old/a.txt': 'again' });
  await holds(project, 'old/a.txt', 'again');
  project.write({ 'assets/old/a.txt': 'and again' });
  await holds(project, 'old/a.txt', 'and again');
  expect(project.outputs()).toEqual(['old/a.txt']);
});

test('a burst ends in the output of a clean build', async () => {
  const branch = (name) =>
    Object.fromEntries(
      Array.from({ length: 200 }, (_, n) => [`assets/${n % 7}/${n % 2 ? name : 'both'}${n}.txt`, name + n]),
    );
  const { project, live, results } = await watchProject(branch('main'));
  for (const path of Object.keys(branch('main'))) project.remove(path);
  project.write(branch('side'));
  await eventually(() => expect(results).toHaveLength(2));
  await live.idle();
  expect(results[1]).toMatchObject({ cooked: 200, removed: 100 });
  expect(project.kiln('verify').status).toBe(0);
});

test('outputs that are altered or deleted come back', async () => {
  const { project } = await watchProject({ 'assets/deep/a.txt': 'a' });
  project.write({ 'build/assets/deep/a.txt': 'x' });
  await holds(project, 'deep/a.txt', 'a');
  for (const path of ['build/assets/deep', 'build', 'build/assets/deep/a.txt']) {
    project.remove(path);
    await holds(project, 'deep/a.txt', 'a');
  }
});

test('a change that another process built first is still reported', async () => {
  const { project, changes } = await watchProject({ 'assets/a.txt': 'a', 'assets/b.txt': 'b' });
  project.write({ 'assets/a.txt': 'A' });
  // This blocks the watcher's thread until the other build is done.
  project.build();
  await eventually(() => expect(changes.slice(1)).toEqual([{ changed: ['a.txt'], removed: [] }]));
});

test('a config may appear, break and be mended', async () => {
  const { project, errors } = await watchProject({ 'assets/a.json': '[1, 2]' });
  project.write({ 'kiln.toml': '[data]\nminify = true' });
  await holds(project, 'a.json', '[1,2]');
  project.write({ 'kiln.toml': '[data]\nminfy = true' });
  await eventually(() => expect(errors).toMatchObject([{ file: 'kiln.toml', line: 2 }]));
  project.write({ 'kiln.toml': '[pipeline]\nsource_dir = "art"', 'art/b.txt': 'b' });
  await holds(project, 'b.txt', 'b');
  project.write({ 'art/b.txt': 'B' });
  await holds(project, 'b.txt', 'B');
});

test('a project may start broken, or with no source folder', async () => {
  const { project, errors } = await watchProject({ 'kiln.toml': '[' });
  expect(errors).toMatchObject([{ file: 'kiln.toml' }]);
  project.write({ 'kiln.toml': '' });
  await eventually(() => expect(errors.at(-1).message).toContain('"assets" does not exist'));
  project.write({ 'assets/a.txt': 'a' });
  await holds(project, 'a.txt', 'a');
});

test('plugins and their imports are loaded again', async () => {
  const { project, errors } = await watchProject({ 'assets/a.say': 'a' });
  project.write({ 'plugins/shout.js': plugin('"hi"'), 'plugins/_suffix.js': 'export const suffix = "!";' });
  await holds(project, 'a.say', 'hi!');
  project.write({ 'plugins/_suffix.js': 'export const suffix = ;' });
  await eventually(() => expect(errors).toMatchObject([{ file: 'plugins/_suffix.js' }]));
  project.write({ 'plugins/_suffix.js': 'export const suffix = "?";' });
  await holds(project, 'a.say', 'hi?');
});

test('a script that a rule runs is watched, and so is a mount outside the project', async () => {
  const script = (text) => `require('fs').writeFileSync(process.argv[2], '${text}')`;
  const outside = createProject({ 'b.txt': 'b' });
  const { project } = await watchProject({
    'kiln.toml': `[pipeline]
      source_dir = { "" = "assets", engine = '${outside.root}' }
      [[rule]]
      match = "*.in"
      command = { run = ['${process.execPath}', "tools/make.cjs", "{output}"], output = "{stem}.out" }`,
    'tools/make.cjs': script('one'),
    'assets/a.in': 'a',
  });
  await holds(project, 'a.out', 'one');
  project.write({ 'tools/make.cjs': script('two') });
  await holds(project, 'a.out', 'two');
  outside.write({ 'b.txt': 'B' });
  await holds(project, 'engine/b.txt', 'B');
});

test('a source folder that holds the output and cache does not set itself off', async () => {
  let builds = 0;
  const onEvent = ({ kind }) => kind === 'published' && builds++;
  const files = { 'kiln.toml': '[pipeline]\nsource_dir = "."', 'a.txt': 'a', 'bad.json': '{' };
  const { project } = await watchProject(files, { onEvent });
  project.write({ 'a.txt': 'A' });
  await holds(project, 'a.txt', 'A');
  await sleep(600);
  const settled = builds;
  await sleep(500);
  expect(builds).toBe(settled);
});

test('kiln watch prints a line of JSON for each build, and stops on Ctrl-C', async () => {
  const project = createProject({ 'assets/a.txt': 'a' });
  const child = spawn(process.execPath, [CLI, 'watch', '--json', '-j1'], { cwd: project.root });
  onTestFinished(() => child.kill());
  const lines = [];
  child.stdout.on('data', (text) => lines.push(...String(text).trim().split('\n').map(JSON.parse)));
  await eventually(() => expect(lines).toMatchObject([{ cooked: 1 }]));
  project.remove('assets/a.txt');
  await eventually(() => expect(lines[1]).toMatchObject({ removed: 1 }));
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(project.kiln('watch', '--preset', 'webb').status).toBe(2);
});
