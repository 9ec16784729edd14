import { expect, test } from 'vitest';
import { globMatcher } from '../../../src/base/glob.ts';
import { createProject } from '../../support/project.js';

const sources = (...paths) => Object.fromEntries(paths.map((path) => [`assets/${path}`, '']));
const skipping = (pattern) => `[[rule]]\nmatch = '${pattern}'\nasset = { skip = true }\n`;

test.each([
  ['**/*.png', 'ui/A.PNG'],
  ['UI\\*.png', 'ui/a.png'],
  ['Tiles [16x16]/**', 'Tiles [16x16]/a.png'],
  ['Tiles [16-32]/*.png', 'Tiles [16-32]/a.png'],
  ['Tiles [v1.2]/*.png', 'Tiles [v1.2]/a.png'],
  ['Tiles [hi-res]/*.png', 'Tiles [hi-res]/a.png'],
  ['walk[0-9].png', 'walk3.png'],
  ['$a & b^ (1)+!/*', '$a & b^ (1)+!/c'],
])('the pattern %s matches %s', (pattern, path) => {
  expect([path, 'other/b.txt'].filter(globMatcher(pattern))).toEqual([path]);
});

test('a rule with no slash applies at any depth, and with a leading one only at the top', () => {
  const project = createProject({
    'kiln.toml': skipping('*.raw') + skipping('/*.txt'),
    ...sources('a.raw', 'deep/b.RAW', 'c.txt', 'deep/d.txt'),
  });
  expect(project.build().diagnostics).toEqual([]);
  expect(project.outputs()).toEqual(['deep/d.txt']);
});

test('a rule that matches nothing is pointed out on every build, with the likely pattern', () => {
  const project = createProject({
    'kiln.toml': skipping('assets/ui/**') + skipping('ui') + skipping('gone/**'),
    ...sources('ui/a.txt'),
  });
  for (const _ of ['cold', 'unchanged']) {
    expect(project.build().diagnostics.map(({ line, message }) => `${line} ${message}`)).toEqual([
      '2 the rule "assets/ui/**" matches no source (did you mean "ui/**"?)',
      '5 the rule "ui" matches no source (did you mean "ui/**"?)',
      '8 the rule "gone/**" matches no source',
    ]);
  }
});

test.each([
  [
    ['raw/**', '!raw/keep.txt'],
    ['a.txt', 'raw/keep.txt'],
  ],
  [
    ['raw', '!keep.txt'],
    ['a.txt', 'raw/keep.txt'],
  ],
  [['!keep.txt'], ['a.txt', 'raw/b.txt', 'raw/keep.txt']],
])('ignore = %j takes back what follows "!"', (ignore, shipped) => {
  const project = createProject({
    'kiln.toml': `[pipeline]\nignore = ${JSON.stringify(ignore)}`,
    ...sources('a.txt', 'raw/b.txt', 'raw/keep.txt'),
  });
  project.build();
  expect(project.outputs()).toEqual(shipped);
});

test("an ignore pattern that starts at the config's folder is pointed out, and one for absent files is not", () => {
  const project = createProject({
    'kiln.toml': '[pipeline]\nignore = ["assets/raw", "*.psd"]',
    ...sources('raw/a.txt'),
  });
  expect(project.build().diagnostics.map(({ message }) => message)).toEqual([
    'ignore "assets/raw" has no effect: patterns start inside the source folder (did you mean "raw"?)',
  ]);
});
