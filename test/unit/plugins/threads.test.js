import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createProject, REPOSITORY } from '../../support/project.js';

const plugin = (process, before = '') =>
  `${before}\nexport default { name: 'own', extensions: ['.own'], async process(asset, context) { ${process} } };`;
const numbered = (count, extension) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`assets/${index}${extension}`, `${index}`]));

/** The most that were under way at once, from a log of `+` for each start and `-` for each end. */
function peakOf(log) {
  let now = 0;
  return Math.max(...[...String(log)].map((sign) => (sign === '+' ? ++now : --now)));
}

function runScript(project, body) {
  const library = JSON.stringify(pathToFileURL(`${REPOSITORY}dist/index.js`));
  project.write({ 'script.mjs': `import { openProject } from ${library};\n${body}` });
  return spawnSync(process.execPath, ['script.mjs'], { cwd: project.root, encoding: 'utf8', timeout: 20_000 });
}

test.each([2, 30])('as many outside programs run at once as there are jobs (%i sources)', (count) => {
  const project = createProject(numbered(count, '.in'));
  project.write({
    'kiln.toml': '[command]\nrun = ["sh", "tool.sh", "{output}"]\noutput = "{stem}.out"\ntimeout = 8',
    // The first waits for a second, so that the test does not depend on timing.
    'tool.sh': `exec 3>> '${project.path('log')}'; printf + >&3
      until grep -q '+.*+' '${project.path('log')}'; do sleep 0.02; done
      sleep 0.03; printf %s - >&3; : > "$1"`,
  });
  project.build('-j', '2');
  expect(peakOf(project.read('log'))).toBe(2);
});

test.each([
  ['after a wait', `if (asset.stem === 'a') for (;;);`],
  ['after a timer', `await pause(asset.stem === 'c' ? 1 : 80); if (asset.stem === 'c') for (;;);`, 'c.own'],
  ['in a step', `if (asset.stem === 'a') await context.step(steps[0], 0);`],
  ['in an uncached step', `if (asset.stem === 'a') await context.step(steps[1], 0);`],
])('a plugin that hangs %s is blamed, not the others on its thread', (_, hang, culprit = 'a.own') => {
  const project = createProject({
    'kiln.toml': '[pipeline]\nplugin_timeout = 0.7',
    'plugins/own.js': `
      const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      const steps = ['local', 'none'].map((cache) => ({ name: cache, cache, run() { for (;;); } }));
      export default { name: 'own', extensions: ['.own'], steps, async process(asset, context) {
        if (asset.stem !== 'z') { await context.resolve('z.own'); ${hang} }
        context.emit(asset.name, '');
      } };`,
    ...Object.fromEntries([...'abcz'].map((name) => [`assets/${name}.own`, ''])),
  });
  expect(project.tryBuild('-j', '1').diagnostics.map(({ file }) => file)).toEqual([culprit]);
});

test('a plugin that kills every thread does not get a thread for each asset at once', () => {
  const project = createProject(numbered(8, '.own'));
  const log = (sign) => `appendFileSync(${JSON.stringify(project.path('log'))}, '${sign}');`;
  project.write({
    'plugins/own.js': plugin(
      `${log('+')} await new Promise((resolve) => setTimeout(resolve, 60)); ${log('-')} process.exit(3);`,
      `import { appendFileSync } from 'node:fs';`,
    ),
  });
  expect(project.tryBuild('-j', '1').failed).toBe(8);
  expect(peakOf(project.read('log'))).toBeLessThanOrEqual(2);
});

test('closing a project ends its build with an error, keeps the outputs, and lets the process exit', () => {
  const project = createProject({ ...numbered(20, '.own'), 'plugins/own.js': plugin(`context.emit(asset.name, '');`) });
  project.build();
  project.write({ 'plugins/own.js': plugin('await new Promise((resolve) => setTimeout(resolve, 60_000));') });
  const { status, stdout } = runScript(
    project,
    `const project = await openProject({ jobs: 1 });
     setTimeout(project.close, 300);
     console.log(await project.build().catch(({ message }) => message));`,
  );
  expect([status, stdout]).toEqual([0, 'the project was closed\n']);
  expect(project.outputs()).toHaveLength(20);
});

test('a read that fails because the file has just changed is not cached, even if the plugin catches it', () => {
  const project = createProject({ 'assets/a.own': '', 'assets/b.txt': 'old', once: '' });
  const [once, file] = ['once', 'assets/b.txt'].map((path) => JSON.stringify(project.path(path)));
  project.write({
    'kiln.toml': '[[rule]]\nmatch = "b.txt"\nasset = { skip = true }',
    'plugins/own.js': plugin(
      `if (existsSync(${once})) { rmSync(${once}); writeFileSync(${file}, 'new'); }
       context.emit(asset.name, await context.read('b.txt').catch(() => 'missing'));`,
      `import { existsSync, rmSync, writeFileSync } from 'node:fs';`,
    ),
  });
  project.build();
  expect(String(project.output('a.own'))).toBe('new');
  project.write({ 'assets/b.txt': 'old' });
  project.build();
  expect(String(project.output('a.own'))).toBe('old');
});

test.each([
  ['a step that runs out of time', `context.step(slow, {})`, /was stopped after 1 s/],
  [
    'a program that runs out of time',
    `context.run({ command: [process.execPath, '-e', 'setInterval(() => {}, 99)'], inputs: {}, timeout: 0.2 })`,
    /was stopped after 0.2 s/,
  ],
])('%s fails its asset, even if the plugin catches it', (_, call, message) => {
  const project = createProject({
    'kiln.toml': '[pipeline]\nplugin_timeout = 1',
    'assets/a.own': '',
    'plugins/own.js': `const slow = { name: 'own.slow', run() { for (;;); } };
      export default { name: 'own', extensions: ['.own'], steps: [slow], async process(asset, context) {
        context.emit(asset.name, await ${call}.then(() => 'made', () => 'fallback'));
      } };`,
  });
  expect(project.tryBuild()).toMatchObject({ failed: 1, diagnostics: [{ message: expect.stringMatching(message) }] });
});
