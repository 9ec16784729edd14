import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { shared } from '../../support/system.js';

const REFERENCE = /(?:"image"|"source"|imagePath)\s*[:=]\s*"([^"]+)"/g;

test.each(['lossless', 'web'])("a real game's maps and sheets name real files under the %s preset", (preset) => {
  const project = createProject({
    'kiln.toml': `[pipeline]
source_dir = ${JSON.stringify(shared('corpus/game2d'))}
ignore = ["audio/**", "fonts/**", "backgrounds/**", "sprites/ninja-adventure/**"]
hash_names = true
[atlas]
folders = ["sprites/*", "ui", "levels/images"]`,
  });
  const { diagnostics } = project.build('--preset', preset);
  const outputs = new Set(project.outputs());
  const descriptors = Object.entries(project.manifest().assets).filter(([, { type }]) => type === 'data');
  const dangling = descriptors.filter(([source, { files }]) => {
    const targets = [...project.output(files[0]).toString().matchAll(REFERENCE)];
    expect(targets.length, source).toBeGreaterThan(0);
    const folder = posix.dirname(files[0]);
    return targets.some(([, target]) => !outputs.has(posix.join(folder, target.replaceAll('\\/', '/'))));
  });
  expect(descriptors).toHaveLength(43);
  // These Starling sheets name an image that their packs never had.
  expect(dangling.map(([source]) => posix.extname(source))).toEqual(Array(17).fill('.xml'));
  expect(diagnostics.map(({ file }) => file).sort()).toEqual(dangling.map(([source]) => source).sort());
});
