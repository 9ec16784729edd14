import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

const rule = (table) => `[[rule]]\nmatch = "**/*.src"\ncommand = { ${table} }`;
const run = (...args) => `run = ${JSON.stringify([process.execPath, ...args])}`;
const SCRIPT = `const fs = require('fs'); const [input, output] = process.argv.slice(2);
  fs.writeFileSync(output, fs.readFileSync(input) + require('./mark.cjs'));`;

test('an outside program is cached, runs again when its script changes, and gets names as plain text', () => {
  const name = '-a $(touch x) "b"; {stem}';
  const project = createProject({
    'kiln.toml': rule(`${run('tools/cook.cjs', '{input}', '{output}')}, output = "{stem}.out", uses = ["tools"]`),
    'tools/cook.cjs': SCRIPT,
    'tools/mark.cjs': 'module.exports = 1',
    [`assets/dir/${name}.src`]: 'in',
  });
  project.build();
  expect(project.outputs()).toEqual([`dir/${name}.out`]);
  expect(project.build().unchanged).toBe(1);
  project.write({ 'tools/mark.cjs': 'module.exports = 2' });
  expect(project.build().cooked).toBe(1);
  expect(String(project.output(`dir/${name}.out`))).toBe('in2');
  project.remove('build');
  expect(project.build().restored).toBe(1);
});

test('other sources reach the program only if they are listed, and then they are tracked', () => {
  const script = "fs.writeFileSync('out.txt', fs.readFileSync('source/palette.txt'))";
  const project = createProject({
    'kiln.toml': rule(run('-e', script)),
    'assets/a.src': '',
    'assets/palette.txt': 'red',
  });
  expect(project.tryBuild().diagnostics[0].message).toMatch(/exited with 1:[\s\S]*ENOENT/);
  project.write({ 'kiln.toml': rule(`${run('-e', script)}, inputs = ["palette.txt"]`) });
  project.build();
  project.write({ 'assets/palette.txt': 'blue' });
  project.build();
  expect(String(project.output('out.txt'))).toBe('blue');
});

test.each([
  ['run = ["no-such-aseprite"]', /"no-such-aseprite" was not found; install it/],
  [run('-e', ''), /did not write any file/],
  [`${run('-e', 'setInterval(() => {}, 100)')}, timeout = 0.5`, /stopped after 0.5 s/],
])('%s fails the asset by cause', (table, message) => {
  expect(createProject({ 'kiln.toml': rule(table), 'assets/a.src': '' }).tryBuild()).toMatchObject({
    status: 1,
    diagnostics: [{ file: 'a.src', message: expect.stringMatching(message) }],
  });
});

test.each(['run = ["x"]', '[command]\nrun = ["x"]'])('a sidecar cannot name a program: %j', (text) => {
  const { stderr } = createProject({ 'assets/a.src': '', 'assets/a.src.import.toml': text }).kiln();
  expect(stderr).toMatch(/can only be set in the project's config/);
});
