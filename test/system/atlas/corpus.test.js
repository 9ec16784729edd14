import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { createProject, listFiles } from '../../support/project.js';
import { readAtlas, visiblePixels } from '../../support/sprites.js';
import { shared } from '../../support/system.js';

test('every atlas frame of a real game equals its source', () => {
  const source = shared('corpus/game2d');
  const project = createProject({
    'kiln.toml': `[pipeline]\nsource_dir = ${JSON.stringify(source)}\n[atlas]\nfolders = ["sprites/*", "ui"]\nrotate = true`,
  });
  project.build();
  const checked = [];
  for (const [folder, { type, files }] of Object.entries(project.manifest().assets)) {
    if (type !== 'atlas') continue;
    for (const [name, frame] of Object.entries(readAtlas(project, files[0]).frames)) {
      const path = `${folder}/${name}`;
      const original = visiblePixels(PNG.sync.read(readFileSync(`${source}/${path}`)));
      expect(frame.width === original.width && frame.data.equals(original.data), path).toBe(true);
      checked.push(path);
    }
  }
  expect(checked.sort()).toEqual(listFiles(source).filter((path) => /^(sprites|ui)\/.*\.png$/.test(path)));
});
