import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import { locate } from '../../../src/config/locations.ts';
import { createProject } from '../../support/project.js';

test.each([
  ['[pipeline]\nsource_dir = ["assets"]', 'pipeline.source_dir: expected a table, { key = value }, not a list'],
  ['[pipeline]\nignore = "Array"', 'expected a [list], not "Array"'],
  ['[pipeline]\nsource_dir = {}', 'names no folder'],
  ['source_dir = "assets"', '"source_dir" belongs in [pipeline]'],
  ['[[rule]]\nmatch = "a"\ngenerate_mipmaps = true', 'belongs in texture = { generate_mipmaps = … }'],
  ['[pipeline]\noutput_dir = "kiln.toml"', 'the output folder "kiln.toml" is a file'],
])('the config %j is refused by cause', async (text, message) => {
  const { root } = createProject({ 'kiln.toml': text, 'assets/a.txt': '' });
  await expect(openProject({ cwd: root }).then(({ build }) => build())).rejects.toThrow(message);
});

test('"~/" stands for the home folder, and "~name" does not', () => {
  const { root, path } = createProject();
  expect([locate(root, '~/kiln-cache'), locate(root, '~art')]).toEqual([locate(homedir(), 'kiln-cache'), path('~art')]);
});

test('a name that is close to no valid one gets the whole list', async () => {
  const { root } = createProject();
  await expect(openProject({ cwd: root, preset: 'nope' })).rejects.toThrow(
    'choose from lossless, web, desktop, mobile',
  );
});
