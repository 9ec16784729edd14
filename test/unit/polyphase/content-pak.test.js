import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { withPack } from '../../../src/pack/read.ts';
import { unwrapContent, wrapContent } from '../../../src/pack/static-content.ts';
import { writePack } from '../../../src/pack/write.ts';
import { inputsOf } from '../../support/packs.js';
import { temporaryFolder } from '../../support/project.js';
import { mutate, seeded } from '../../support/random.js';

const FILES = {
  'Game/AssetRegistry.txt': 'list',
  'Game/é.lua': 'print(1)',
  'Game/empty.lua': '',
  'z.oct': 'x'.repeat(99),
};

test('a known container is read, and is never wrapped twice', () => {
  const known = Buffer.from('504c594f424601010b00000078563412a73f8bd53e469a7e1fb41512e3565f20a6d16f', 'hex');
  expect(String(Buffer.from(unwrapContent(known)))).toBe('hello world');
  expect(wrapContent(known)).toBe(known);
});

test('the index is in the order of its hashes, which the engine searches', async () => {
  const file = join(temporaryFolder(), 'Content.pak');
  await writePack(file, inputsOf(FILES), { format: 'content-pak' });
  const pak = readFileSync(file);
  const index = Buffer.from(unwrapContent(pak.subarray(pak.readUInt32LE(16))));
  const hashes = [0, 1, 2, 3].map((record) => index.readBigUInt64LE(record * 24));
  expect(hashes).toContain(0xa4349c7a192f07f9n);
  expect(hashes).toEqual(hashes.toSorted((a, b) => Number(a - b)));
});

test('a damaged pack gives the right bytes or an error', async () => {
  const file = join(temporaryFolder(), 'Content.pak');
  await writePack(file, inputsOf(FILES), { format: 'content-pak' });
  const good = readFileSync(file);
  const random = seeded(11);
  const readAll = async (pack) => {
    for (const [path, text] of Object.entries(FILES)) expect(String(await pack.read(path))).toBe(text);
  };
  await withPack(file, readAll);
  for (let round = 0; round < 300; round++) {
    writeFileSync(file, mutate(good, random));
    await withPack(file, readAll).catch((error) => expect(error).toBeInstanceOf(KilnError));
  }
});
