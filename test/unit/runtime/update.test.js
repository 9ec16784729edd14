import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { update, updateFile } from '../../../dist/runtime/index.js';
import { packBuild } from '../../../src/pack/index.ts';
import { fakeBuild, GAME, GROUPS, noise, staticHost } from '../../support/packs.js';
import { temporaryFolder } from '../../support/project.js';

const { 'music.ogg': music, ...rest } = GAME;
const NEXT = {
  ...rest,
  'theme.ogg': { files: { 'theme.ogg': music.files['music.ogg'] } },
  'levels/2.lvl': { files: { 'levels/2.json': '{"level":22}' }, dependencies: ['grass.png'] },
  'added.bin': { files: { 'added.bin': noise(30_000, 9) } },
};

async function release(assets, options) {
  const folder = temporaryFolder();
  const file = join(folder, 'assets.kpak');
  await packBuild(fakeBuild(assets), file, options);
  return { folder, file, bytes: readFileSync(file) };
}
const contents = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);

test('an older pack becomes the latest exactly, fetching only what it lacks', async () => {
  const [old, latest] = [await release(GAME), await release(NEXT)];
  const host = await staticHost(latest.folder);
  expect(latest.bytes.equals(await update(old.bytes, `${host.origin}/assets.kpak`))).toBe(true);
  expect(host.sent).toBeLessThan(50_000);
});

test('a damaged or missing old pack, or a host without ranges, only costs downloads', async () => {
  const [old, latest] = [await release(GAME), await release(NEXT)];
  for (const ranges of [true, false]) {
    const { origin } = await staticHost(latest.folder, { ranges });
    for (const held of [
      undefined,
      Buffer.from('junk'),
      old.bytes.with(300_000, ~old.bytes[300_000]),
      old.bytes.with(90, 7),
    ]) {
      expect(latest.bytes.equals(await update(held, `${origin}/assets.kpak`))).toBe(true);
    }
  }
});

test('files are updated with their groups, even where entries moved between them', async () => {
  const [old, latest] = [await release(GAME, { groups: GROUPS }), await release(NEXT, { groups: GROUPS })];
  const host = await staticHost(latest.folder);
  expect(await updateFile(old.file, `${host.origin}/assets.kpak`)).toBe(true);
  expect(contents(old.folder)).toEqual(contents(latest.folder));
  expect(host.sent).toBeLessThan(85_000);
  expect(await updateFile(old.file, `${host.origin}/assets.kpak`)).toBe(false);
});

test('a damaged download replaces nothing', async () => {
  const [old, latest] = [await release(GAME, { groups: GROUPS }), await release(NEXT, { groups: GROUPS })];
  const before = contents(old.folder);
  writeFileSync(latest.file, latest.bytes.with(20_000, ~latest.bytes[20_000]));
  const { origin } = await staticHost(latest.folder);
  await expect(updateFile(old.file, `${origin}/assets.kpak`)).rejects.toThrow('"added.bin" is damaged');
  expect(contents(old.folder)).toEqual(before);
});
