import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openInRomfs, readTpl, split3dsx } from '../../support/consoles.js';
import { createGame } from '../../support/packaging.js';
import { createProject } from '../../support/project.js';
import { shared } from '../../support/system.js';

const reference = (name) => readFileSync(shared(`reference/consoles/${name}`));

test("a TPL has the bytes that devkitPro's converter writes", () => {
  const theirs = reference('gradient-gxtexconv.tpl');
  const project = createProject({
    'kiln.toml': '[console]\ntexture_format = "tpl"\nwrap = "repeat"',
    'assets/gradient.png': reference('gradient.png'),
  });
  project.build();
  expect(readTpl(project.output('gradient.tpl'))).toEqual(readTpl(theirs));
  expect(project.output('gradient.tpl')).toEqual(theirs);
});

test("a 3DSX from devkitPro's tool, built by a makefile, keeps its program and gains a RomFS", () => {
  const game = createGame(
    { name: 'Game' },
    {
      'program.bin': reference('minimal-3dsxtool.3dsx'),
      Makefile: 'out.3dsx:\n\tcp program.bin $@',
      'assets/a.txt': 'hello',
    },
  );
  game.package('3ds');
  const { program, romfs } = split3dsx(game.read('dist/3ds/Game.3dsx'));
  expect(program).toEqual(reference('minimal-3dsxtool.3dsx').subarray(32));
  expect(String(openInRomfs(romfs, 'a.txt'))).toBe('hello');
});
