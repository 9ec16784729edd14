import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { withPack, writePack } from '../../../src/pack/index.ts';
import { inputsOf } from '../../support/packs.js';
import { temporaryFolder } from '../../support/project.js';
import { mutate, seeded } from '../../support/random.js';

const FILES = {
  'a.txt': Buffer.from('hello '.repeat(200)),
  'copy/a.txt': Buffer.from('hello '.repeat(200)),
  empty: Buffer.alloc(0),
  'noise.bin': seeded(1).bytes(700),
  'é 漢/😀.txt': Buffer.from('astral'),
  'é 漢/\uff21.txt': Buffer.from('wide'),
};

const readAll = (file) =>
  withPack(file, async (pack) => {
    const [fault] = await pack.verify();
    if (fault) throw fault;
    const files = {};
    for (const { path } of pack.entries) files[path] = await pack.read(path);
    return files;
  });

test('a .pak with a garbled path is called damaged', async () => {
  const file = join(temporaryFolder(), 'a.pak');
  await writePack(file, inputsOf(FILES));
  const bytes = readFileSync(file);
  writeFileSync(file, bytes.with(bytes.indexOf('noise.bin'), 0xff));
  await expect(readAll(file)).rejects.toThrow("the pack's table is damaged");
});

describe.each(['kpak', 'forgepak', 'pak', 'zip'])('.%s', (extension) => {
  const scratch = () => join(temporaryFolder(), `a.${extension}`);

  test('gives back what went in, in the same bytes for any order', async () => {
    const [first, second] = [scratch(), scratch()];
    await writePack(first, inputsOf(FILES));
    await writePack(second, inputsOf(FILES).reverse());
    expect(await readAll(first)).toEqual(FILES);
    expect(readFileSync(second)).toEqual(readFileSync(first));
  });

  test('may be empty', async () => {
    const file = scratch();
    await writePack(file, []);
    expect(await readAll(file)).toEqual({});
  });

  test('streams entries of several blocks, whether they compress or not', async () => {
    const file = scratch();
    const files = { text: Buffer.alloc(9e6, 'kiln'), 'zeros.png': Buffer.alloc(9e6) };
    await writePack(file, inputsOf(files));
    const read = await readAll(file);
    for (const path in files) expect(read[path].equals(files[path])).toBe(true);
  });

  test('a failed write leaves the last good pack and no litter', async () => {
    const file = scratch();
    await writePack(file, inputsOf(FILES));
    await expect(writePack(file, [{ path: 'x', file: `${file}.absent` }])).rejects.toThrow('no such file');
    expect(await readAll(file)).toEqual(FILES);
    expect(readdirSync(join(file, '..'))).toHaveLength(1);
  });

  test('damage gives a named error or, with checksums, never other bytes', async () => {
    const file = scratch();
    await writePack(file, inputsOf(FILES));
    const good = readFileSync(file);
    const contents = Object.values(FILES).map((bytes) => bytes.toString('hex'));
    const random = seeded(7);
    for (let round = 0; round < 250; round++) {
      writeFileSync(file, mutate(good, random));
      const result = await readAll(file).catch((error) => error);
      if (result instanceof Error) expect([result instanceof KilnError, result.file]).toEqual([true, file]);
      else if (extension === 'kpak') expect(result).toEqual(FILES);
      else if (extension !== 'pak')
        for (const bytes of Object.values(result)) expect(contents).toContain(bytes.toString('hex'));
    }
  });
});

test.each([
  [['../x'], 'not a safe path'],
  [['/x'], 'not a safe path'],
  [['a\\b'], 'not a safe path'],
  [['a', 'a'], 'two entries'],
  [['a', 'a/b'], 'both an entry and the folder'],
])('the paths %j are refused', async (paths, message) => {
  const inputs = paths.map((path) => ({ path, bytes: Buffer.from('x') }));
  await expect(writePack(join(temporaryFolder(), 'a.kpak'), inputs)).rejects.toThrow(message);
});

test('a .kpak aligns its entries, stores equal ones once, and compresses only where that pays', async () => {
  const file = join(temporaryFolder(), 'a.kpak');
  await writePack(file, inputsOf(FILES));
  await withPack(file, async (pack) => {
    expect(pack.entries.filter(({ offset }) => offset % 32)).toEqual([]);
    expect(pack.find('copy/a.txt').offset).toBe(pack.find('a.txt').offset);
    expect([pack.find('a.txt').compression, pack.find('noise.bin').compression]).toEqual(['zstd', 'none']);
  });
});

test('a flipped bit is found in any byte of a .kpak', async () => {
  const file = join(temporaryFolder(), 'a.kpak');
  await writePack(file, inputsOf({ a: Buffer.from('one'), b: Buffer.from('two') }), {
    assets: new Map([['k', ['a']]]),
  });
  const good = readFileSync(file);
  for (let at = 0; at < good.length; at++) {
    writeFileSync(file, good.with(at, good[at] ^ (1 << (at % 8))));
    await expect(readAll(file), `byte ${at}`).rejects.toThrow(KilnError);
  }
});

test('what a killed writer left is removed by the next one', async () => {
  const folder = temporaryFolder();
  const { pid } = spawnSync(process.execPath, ['--version']);
  const [dead, alive] = [pid, process.pid].map((id) => `.kiln-pack-${id}-${randomUUID()}.tmp`);
  for (const name of [dead, alive]) writeFileSync(join(folder, name), '');
  await writePack(join(folder, 'a.kpak'), []);
  expect(readdirSync(folder).sort()).toEqual([alive, 'a.kpak']);
});
