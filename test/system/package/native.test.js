import { chmodSync, copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AWKWARD_NAME, copyExample, createGame, packageTable, snapshot } from '../../support/packaging.js';
import { seeded } from '../../support/random.js';
import { findTool, runTool } from '../../support/system.js';

const SOURCES = 'main.c Generated/EmbeddedAssets.c Generated/EmbeddedScripts.c';
const MAIN = `#include <stdio.h>
#include "EmbeddedAssets.h"
#include "EmbeddedScripts.h"
#include "word.h"
int main(void) {
  static char bytes[70000];
  kiln_pack pack;
  kiln_entry entry;
  if (kiln_open_assets(&pack) || kiln_find(&pack, "data.bin", &entry) || kiln_read(&pack, &entry, bytes, sizeof bytes)) return 1;
  printf("%s %s %d", kiln_game_name, WORD, (int)entry.size);
  for (size_t i = 0; i < kiln_embedded_script_count; i++) printf(" %s=%s", kiln_embedded_scripts[i].path, (const char *)kiln_embedded_scripts[i].data);
  return 0;
}`;

function makeGame(settings = {}, flags = '$(CC) -std=c99') {
  return createGame(
    { name: 'Game', scripts_dir: 'scripts', ...settings },
    {
      Makefile: `game: ${SOURCES} word.h\n\t${flags} -Wall -Wextra -Werror -g -IGenerated ${SOURCES} -o game $(LDFLAGS)\n`,
      'main.c': MAIN,
      'word.h': '#define WORD "one"\n',
      'assets/data.bin': seeded(1).bytes(65_537),
      'scripts/a "é".lua': 'x()',
      'scripts/sub/empty.lua': '',
    },
  );
}

const run = ({ product }) => runTool(product, [], { cwd: '/', env: {} });

test('the C example builds with CMake, and finds its assets beside it or inside it', () => {
  const game = copyExample('c');
  const beside = game.package('linux');
  expect(beside.files).toEqual(['Maze', 'assets.kpak']);
  expect(run(beside)).toMatch(/^Maze 1\.0\.0\n#{17}\n.*flame\.tga is a 28x32 PNG\n$/s);
  const output = run(beside);
  const inside = game.package('linux', '--embedded');
  expect([inside.files, run(inside)]).toEqual([['Maze'], output]);
});

test.each([
  ['incbin', '$(CC) -std=c99'],
  ['incbin', '$(CXX) -x c++'],
  ['bytes', '$(CC) -std=c99 -pedantic'],
])('%s embedding with %s reads back, and names stay text', (embedding, compiler) => {
  const game = makeGame({ name: AWKWARD_NAME, embedding }, compiler);
  expect(run(game.package('linux', '--embedded'))).toBe(`${AWKWARD_NAME} one 65537 a "é".lua=x() sub/empty.lua=`);
  expect(game.exists('x')).toBe(false);
});

test("the target's own asset names are among the generated sources", () => {
  const game = makeGame();
  game.write({
    'kiln.toml': `${game.read('kiln.toml')}\n[names]\nc = true\n`,
    'word.h': '#include "kiln-names.h"\n#define WORD ASSET_DATA_BIN\n',
  });
  expect(run(game.package('linux'))).toBe('Game data.bin 65537');
});

test('generated sources have the same bytes in another folder', () => {
  const [first, second] = [makeGame(), makeGame()];
  for (const game of [first, second]) game.package('linux', '--embedded', '--no-compile');
  expect(first.exists('game')).toBe(false);
  expect(snapshot(second.path('Generated'))).toEqual(snapshot(first.path('Generated')));
  expect(first.exists('Generated/EmbeddedAssets.c.bin')).toBe(true);
});

test('compiling is skipped until an input changes, or --headless asks for it', () => {
  const game = makeGame();
  const compiles = (...flags) => game.package('linux', '-v', ...flags).stderr.includes('-o game');
  expect([compiles(), compiles()]).toEqual([true, false]);
  game.write({ 'assets/data.bin': 'new' });
  expect(game.package('linux').stderr).toContain('compile: skipped');
  game.write({ 'word.h': '#define WORD "two"\n' });
  expect(run(game.package('linux'))).toBe('Game two 3');
  expect(compiles('--headless')).toBe(true);
  expect(game.read('dist/linux/scripts/sub/empty.lua')).toHaveLength(0);
  expect(runTool('readelf', ['-S', game.path('dist/linux/Game')])).not.toMatch(/\.debug|\.symtab/);
});

test('a header outside the project is not missed', () => {
  const [game, other] = [makeGame(), createGame({}, { 'word.h': '#define WORD "far"\n' })];
  const folder = `../${other.root.split('/').at(-1)}`;
  game.remove('word.h');
  game.write({ Makefile: `game: ${SOURCES} ${folder}/word.h\n\t$(CC) -IGenerated -I${folder} ${SOURCES} -o game\n` });
  game.package('linux');
  other.write({ 'word.h': '#define WORD "new"\n' });
  expect(run(game.package('linux'))).toBe('Game new 65537');
});

test('a build that leaves old assets in the executable fails, and the last good package stays', () => {
  const game = makeGame();
  game.write({ Makefile: `game: main.c\n\t$(CC) -IGenerated ${SOURCES} -o game\n` });
  game.package('linux', '--embedded');
  const good = snapshot(game.path('dist'));
  game.write({ 'assets/data.bin': 'new' });
  expect(game.tryPackage('linux', '--embedded').stderr).toContain('does not hold the current assets');
  game.write({ 'main.c': 'int main(' });
  expect(game.tryPackage('linux', '--embedded').stderr).toMatch(/make failed with exit status 2\n.*main\.c:1/s);
  expect(snapshot(game.path('dist'))).toEqual(good);
});

test('a program that only lies in the project is never taken for the game', () => {
  const game = makeGame();
  copyFileSync(findTool('true'), game.path('tool'));
  expect(run(game.package('linux'))).toBe('Game one 65537');
  game.write({ Makefile: game.read('Makefile').toString().replaceAll('game', 'renamed') });
  for (const _ of [1, 2]) expect(game.tryPackage('linux').stderr).toContain('several executables ("game", "renamed")');
  game.remove('game');
  game.remove('renamed');
  game.write({ Makefile: 'all:\n' });
  expect(game.tryPackage('linux').stderr).toContain('made no linux executable');
});

test('a prebuilt executable is shipped without compiling, except under --headless', () => {
  const game = makeGame({ prebuilt: 'engine', executable: 'game' });
  copyFileSync(findTool('true'), game.path('engine'));
  expect(run(game.package('linux'))).toBe('');
  expect(game.exists('game')).toBe(false);
  expect(run(game.package('linux', '--headless'))).toBe('Game one 65537');
});

test('devenv gets its arguments as written, and byte arrays; a product for another system is refused', () => {
  const command = ['tools/devenv', 'My Game.sln', '/Build', 'Release|x64'];
  const game = makeGame();
  game.write({
    'kiln.toml': packageTable({ command, executable: 'game.exe' }),
    'tools/devenv': `#!/bin/sh\nprintf '%s\\n' "$@" > recorded\ncp ${findTool('true')} game.exe\n`,
  });
  chmodSync(game.path('tools/devenv'), 0o755);
  expect(game.tryPackage('windows', '--embedded').stderr).toContain('a linux program, not a windows one');
  expect(game.read('recorded').toString()).toBe('My Game.sln\n/Build\nRelease|x64\n');
  expect(game.read('Generated/EmbeddedAssets.c').toString()).toContain('75,80,65,75,');
});
