import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { open } from '../../../dist/runtime/index.js';
import { packBuild, writePack } from '../../../src/pack/index.ts';
import { fakeBuild, GAME, GROUPS, inputsOf, noise, prose, staticHost } from '../../support/packs.js';
import { REPOSITORY, temporaryFolder } from '../../support/project.js';
import { mutate, seeded } from '../../support/random.js';

afterEach(() => vi.unstubAllGlobals());

async function packedGame(options = { groups: GROUPS }, assets = GAME) {
  const build = fakeBuild(assets);
  const { packs } = await packBuild(build, build.project.path('assets.kpak'), options);
  return { build, root: build.project.root, file: packs[0].file, packs };
}

async function packOf(files) {
  const file = join(temporaryFolder(), 'a.kpak');
  await writePack(file, inputsOf(files));
  return file;
}

const SOURCES = {
  'a file': ({ file }) => file,
  'a file URL': ({ file }) => pathToFileURL(file),
  'bytes of every pack': ({ packs }) => packs.map(({ file }) => readFileSync(file)),
  'one ArrayBuffer': async () =>
    new Uint8Array(readFileSync((await packedGame({ groups: GROUPS, single: true })).file)).buffer,
  'a host with ranges': async ({ root }) => `${(await staticHost(root)).origin}/assets.kpak`,
  'a host without ranges': async ({ root }) => `${(await staticHost(root, { ranges: false })).origin}/assets.kpak`,
  'a folder': ({ build }) => build.outputDir,
  'a folder on a host': async ({ root }) => `${(await staticHost(root)).origin}/build/assets/`,
};

describe.each(Object.keys(SOURCES))('from %s', (name) => {
  test('assets are read by source path', async () => {
    const assets = await open(await SOURCES[name](await packedGame()));
    expect(await assets.text('hello.txt')).toBe('hello '.repeat(100));
    expect(await assets.json('levels/2.lvl')).toEqual({ level: 2 });
    expect(noise(100_000, 2).equals(await assets.bytes('grass.png'))).toBe(true);
    expect(await assets.keys()).toEqual(Object.keys(GAME).sort());
    expect(await assets.files('ui/é #1%.tga')).toEqual(['ui/é #1%.png', 'ui/é #1%_mip1.png']);
    expect(Buffer.from(await assets.file('ui/é #1%_mip1.png')).toString()).toBe('mip');
    expect(await (await fetch(await assets.url('ui/é #1%.tga'))).text()).toBe('main');
    expect((await assets.describe('ui/é #1%.tga')).meta).toEqual({ width: 2 });
    expect((await assets.describe('levels/1.lvl')).dependencies).toEqual(['stone.png', 'grass.png']);
    expect([await assets.has('stone.webp'), await assets.has('constructor')]).toEqual([true, false]);
    await expect(assets.bytes('absent.png')).rejects.toThrow('there is no asset "absent.png"');
    await expect(assets.json('hello.txt')).rejects.toThrow('hello.txt');

    const steps = [];
    await assets.load('one', ({ loaded, total }) => steps.push(loaded / total));
    expect([steps[0], steps.at(-1)]).toEqual([0, 1]);
    expect(steps).toEqual(steps.toSorted((a, b) => a - b));
    const bytes = await assets.bytes('stone.png');
    expect(bytes.buffer.byteLength).toBe(100_000);
    bytes.fill(0);
    expect(noise(100_000, 1).equals(await assets.bytes('stone.png'))).toBe(true);
    assets.close();
  });
});

test('by range, only what is read is fetched, and a loaded group needs no more requests', async () => {
  const host = await staticHost((await packedGame()).root);
  const assets = await open(`${host.origin}/assets.kpak`);
  await assets.text('hello.txt');
  expect(host.sent).toBeLessThan(20_000);
  await assets.load('one');
  const { requests, sent } = host;
  for (const key of ['levels/1.lvl', 'stone.png', 'grass.png']) await assets.bytes(key);
  expect(host.requests).toBe(requests);
  expect(sent).toBeLessThan(230_000);
  await expect(assets.load('three')).rejects.toThrow('there is no group "three"');
});

test('reads made together share requests', async () => {
  const files = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`${n}.png`, noise(500, n)]));
  const host = await staticHost(join(await packOf(files), '..'));
  const assets = await open(`${host.origin}/a.kpak`);
  const read = await Promise.all(Object.keys(files).map((key) => assets.bytes(key)));
  expect(Buffer.concat(read).equals(Buffer.concat(Object.values(files)))).toBe(true);
  expect(host.requests).toBeLessThan(6);
});

test('later mounts win, also with another format than the asset they replace', async () => {
  const assets = await open([(await packedGame()).file, await packOf({ 'stone.png': 'modded', 'new.txt': 'new' })]);
  expect([await assets.text('stone.png'), await assets.text('new.txt')]).toEqual(['modded', 'new']);
  expect(await assets.json('levels/1.lvl')).toEqual({ level: 1 });
});

test("a source path wins over another asset's output of that name, in whichever group", async () => {
  const assets = {
    'hero.tga': { files: { 'hero.png': 'from tga' } },
    'hero.png': { files: { 'hero.webp': 'from png' } },
  };
  const { file } = await packedGame({ groups: { late: ['hero.png'] } }, assets);
  expect(await (await open(file)).text('hero.png')).toBe('from png');
});

test('a missing or stale group is an error that names it, and spares the others', async () => {
  const { file, packs } = await packedGame();
  rmSync(packs[1].file);
  const assets = await open(file);
  expect(await assets.json('levels/2.lvl')).toEqual({ level: 2 });
  await expect(assets.bytes('grass.png')).rejects.toThrow('assets.one.kpak');
  copyFileSync(packs[2].file, packs[1].file);
  await expect(assets.load('one')).rejects.toThrow('another build');
});

test('open() takes what the package set', async () => {
  vi.stubGlobal('KILN_ASSETS', { sources: [await packOf({ a: 'packaged' })] });
  expect(await (await open()).text('a')).toBe('packaged');
});

test('entries of several frames, and names beyond ASCII, are found and decoded', async () => {
  const files = { big: prose(9e6), '😀': 'astral', '\uff21': 'wide', empty: '' };
  const assets = await open(await packOf(files));
  for (const [path, data] of Object.entries(files))
    expect(Buffer.from(data).equals(await assets.bytes(path))).toBe(true);
});

test('a damaged pack gives the right bytes or an error, and never "no such asset"', async () => {
  const files = { a: prose(900), b: noise(300), c: 'abc'.repeat(300) };
  const good = readFileSync(await packOf(files));
  const random = seeded(11);
  let errors = 0;
  for (let round = 0; round < 1000; round++) {
    const damaged = mutate(good, random);
    for (const [path, data] of Object.entries(files)) {
      const result = await open(damaged)
        .then((assets) => assets.bytes(path))
        .catch((error) => error);
      if (!(result instanceof Error)) expect(Buffer.from(data).equals(result)).toBe(true);
      else if (++errors) expect(result.message).toMatch(/damaged|ends early|not a \.kpak|version/);
    }
  }
  expect(errors).toBeGreaterThan(1000);
});

test('errors name the place', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'page.kpak'), '<html>');
  const { origin } = await staticHost(folder);
  await expect(open(`${origin}/a.kpak?token=secret`)).rejects.toThrow(`${origin}/a.kpak: the server answered 404`);
  await expect(open(`${origin}/page.kpak`)).rejects.toThrow('page.kpak: this is not a .kpak');
});

test('the runtime is under 10 KB gzipped', () => {
  expect(gzipSync(readFileSync(join(REPOSITORY, 'dist/runtime/index.js'))).length).toBeLessThan(10_000);
});
