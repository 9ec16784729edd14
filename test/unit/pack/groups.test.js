import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { packBuild, verifyPack, withPack } from '../../../src/pack/index.ts';
import { fakeBuild, GAME, GROUPS } from '../../support/packs.js';
import { temporaryFolder } from '../../support/project.js';

const pathsIn = (file) =>
  withPack(file, async ({ entries }) =>
    entries.map(({ path }) => path).filter((path) => path !== 'kiln-manifest.json'),
  );
const manifestIn = (file) => withPack(file, async (pack) => JSON.parse(await pack.read('kiln-manifest.json')));
const scratch = (name = 'game.kpak') => join(temporaryFolder(), name);

test.each(['kpak', 'zip'])('a texture that two groups need is stored once, in the main .%s', async (extension) => {
  const { packs } = await packBuild(fakeBuild(GAME), scratch(`game.${extension}`), { groups: GROUPS });
  expect(packs.map(({ file }) => basename(file))).toEqual(
    ['game', 'game.one', 'game.two'].map((stem) => `${stem}.${extension}`),
  );
  const [main, one, two] = await Promise.all(packs.map(({ file }) => pathsIn(file)));
  expect(main).toEqual(['hello.txt', 'music.ogg', 'stone.webp', 'ui/é #1%.png', 'ui/é #1%_mip1.png']);
  expect([one, two]).toEqual([['grass.webp', 'levels/1.json'], ['levels/2.json']]);
  expect(Object.keys((await manifestIn(packs[1].file)).assets)).toEqual(['grass.png', 'levels/1.lvl']);
});

test('what an ungrouped asset needs stays in the main pack', async () => {
  const { packs } = await packBuild(fakeBuild(GAME), scratch(), { groups: { textures: ['*.png'] } });
  expect(packs).toHaveLength(1);
  expect(await pathsIn(packs[0].file)).toContain('grass.webp');
});

test('roots ship what they reach and list the rest', async () => {
  const { packs, unused } = await packBuild(fakeBuild(GAME), scratch(), { roots: ['levels/2.*'], groups: GROUPS });
  expect((await Promise.all(packs.map(({ file }) => pathsIn(file)))).flat()).toEqual(['stone.webp', 'levels/2.json']);
  expect(unused.sort()).toEqual(['grass.png', 'hello.txt', 'levels/1.lvl', 'music.ogg', 'ui/é #1%.tga']);
});

test('a pattern that matches nothing is an error', async () => {
  await expect(packBuild(fakeBuild(GAME), scratch(), { roots: ['helo.txt'] })).rejects.toThrow(
    'bundle.roots: "helo.txt" matches no asset (did you mean "hello.txt"?)',
  );
});

test('the index holds dependencies as paths of entries', async () => {
  const { packs } = await packBuild(fakeBuild(GAME), scratch());
  expect(await withPack(packs[0].file, async (pack) => pack.find('levels/1.json').dependencies)).toEqual([
    'stone.webp',
    'grass.webp',
  ]);
});

test("a removed group's pack goes, and a failure leaves every pack as it was", async () => {
  const [build, file] = [fakeBuild(GAME), scratch()];
  await packBuild(build, file, { groups: GROUPS });
  await packBuild(build, file, { groups: { one: GROUPS.one } });
  const snapshot = () =>
    readdirSync(join(file, '..')).map((name) => [name, readFileSync(join(file, '..', name), 'base64')]);
  const before = snapshot();
  expect(before.map(([name]) => name)).toEqual(['game.kpak', 'game.one.kpak']);
  build.project.remove('build/assets/music.ogg');
  await expect(packBuild(build, file, { groups: GROUPS })).rejects.toThrow('no such file');
  expect(snapshot()).toEqual(before);
});

test("hashed names follow content, and verifying a pack covers its groups' packs", async () => {
  const pack = async (assets) =>
    (await packBuild(fakeBuild(assets), scratch(), { groups: GROUPS, hashNames: true })).packs.map(({ file }) => file);
  const [before, after] = [await pack(GAME), await pack({ ...GAME, 'grass.png': { files: { 'grass.webp': 'mown' } } })];
  expect(before.map((file, position) => basename(file) === basename(after[position]))).toEqual([false, false, true]);
  expect((await verifyPack(before[0])).ok).toBe(true);
  rmSync(before[1]);
  expect((await verifyPack(before[0])).diagnostics).toMatchObject([{ file: before[1], message: 'no such file' }]);
});
