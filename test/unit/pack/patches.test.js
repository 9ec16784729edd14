import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { decompressZstd, loadZstd } from '../../../src/base/zstd.ts';
import { applyPatch, diffPacks, writePack } from '../../../src/pack/index.ts';
import { inputsOf, noise, prose } from '../../support/packs.js';
import { temporaryFolder } from '../../support/project.js';
import { mutate, seeded } from '../../support/random.js';

/** Packs both versions, and checks that their patch gives the second exactly. */
async function roundTrip(extension, before, after, options) {
  const folder = temporaryFolder();
  const [old, next, patch, result] = ['old', 'new', 'patch', 'result'].map((name) =>
    join(folder, `${name}.${extension}`),
  );
  await writePack(old, inputsOf(before), options);
  await writePack(next, inputsOf(after), options);
  const summary = await diffPacks(old, next, patch);
  await applyPatch(old, patch, result);
  expect(readFileSync(result).equals(readFileSync(next))).toBe(true);
  return { ...summary, folder, old, next, patch, result };
}

const flipped = (bytes, at) => bytes.with(at, bytes[at] ^ 1);
const inserted = (bytes, at, extra) => Buffer.concat([bytes.subarray(0, at), Buffer.from(extra), bytes.subarray(at)]);

describe.each(['kpak', 'forgepak', 'pak', 'zip'])('.%s', (extension) => {
  test('equal packs give an empty patch', async () => {
    const files = { a: prose(50_000), b: noise(50_000) };
    const summary = await roundTrip(extension, files, files);
    expect(summary).toMatchObject({ added: [], changed: [], removed: [] });
    expect(summary.size).toBeLessThan(160);
  });

  test('one byte changed in a 10 MB entry costs under a kilobyte, compressed or not', async () => {
    const before = { 'level.txt': prose(10e6), 'music.ogg': noise(10e6) };
    const after = { 'level.txt': flipped(before['level.txt'], 1e6), 'music.ogg': flipped(before['music.ogg'], 7e6) };
    const summary = await roundTrip(extension, before, after);
    expect(summary.changed).toEqual(['level.txt', 'music.ogg']);
    expect(summary.size).toBeLessThan(1000);
  });

  test('moved, inserted and renamed content is found, at any level', async () => {
    const [text, sound] = [prose(300_000), noise(300_000)];
    const moved = Buffer.concat([text.subarray(200_000), inserted(text, 5000, 'new words').subarray(0, 150_000)]);
    const before = { 'a.0123abcd.txt': text, 'b.ogg': sound, gone: noise(10, 3) };
    const after = { 'a.4567cdef.txt': moved, 'sounds/c.ogg': sound };
    expect((await roundTrip(extension, before, after, { level: 7 })).size).toBeLessThan(1200);
  });

  test('random edits always give the new pack exactly', async () => {
    const random = seeded(5);
    const some = () =>
      [prose, noise, Buffer.alloc][random.below(3)](random.below(3) * random.below(3000), random.below(4));
    for (let round = 0; round < 20; round++) {
      const before = Object.fromEntries(Array.from({ length: random.below(6) }, () => [`f${random.below(8)}`, some()]));
      const edit = (bytes) =>
        random.pick([bytes, inserted(bytes, random.below(bytes.length), some()), mutate(bytes, random)]);
      const after = Object.fromEntries(Object.entries(before).map(([path, bytes]) => [path, edit(bytes)]));
      await roundTrip(extension, before, { ...after, [`f${random.below(8)}`]: some() });
    }
  });
});

test("an entry added to a .kpak does not pay for the index's other records", async () => {
  const before = Object.fromEntries(
    Array.from({ length: 5000 }, (_, n) => [`sprites/${n}.png`, noise(40 + (n % 50), n)]),
  );
  expect((await roundTrip('kpak', before, { ...before, 'a.png': noise(100, 9999) })).size).toBeLessThan(700);
});

const small = () => roundTrip('kpak', { a: prose(3000), b: noise(99) }, { a: flipped(prose(3000), 70), b: noise(99) });

test('a patch for another base is refused, and nothing is replaced', async () => {
  const { folder, next, patch, result } = await small();
  const other = join(folder, 'other.kpak');
  await writePack(other, inputsOf({ a: prose(10) }));
  await expect(applyPatch(other, patch, result)).rejects.toThrow('another version');
  await expect(applyPatch(next, patch, result)).rejects.toThrow('already');
  expect(readFileSync(result)).toEqual(readFileSync(next));
});

test('a pack can be patched in place, but a patch never replaces a pack', async () => {
  const { old, next, patch } = await small();
  await expect(diffPacks(old, next, next)).rejects.toThrow('would replace');
  await applyPatch(old, patch, old);
  expect(readFileSync(old)).toEqual(readFileSync(next));
});

test('a damaged patch gives a named error or the right pack, even with a checksum made to fit', async () => {
  const { folder, old, next, patch } = await small();
  const good = readFileSync(patch);
  const zstd = await loadZstd();
  const steps = decompressZstd(good.subarray(92, -32), 2 ** 20);
  const random = seeded(3);
  const withDamagedSteps = () => {
    const frame = zstd.compress(mutate(steps, random), 1);
    const bytes = Buffer.concat([good.subarray(0, 92), frame]);
    bytes.writeUInt32LE(frame.length, 88);
    return Buffer.concat([bytes, createHash('sha256').update(bytes).digest()]);
  };
  for (let round = 0; round < 300; round++) {
    const target = join(folder, `out${round}`);
    writeFileSync(patch, round % 3 ? withDamagedSteps() : mutate(good, random));
    const outcome = await applyPatch(old, patch, target).catch((error) => error);
    if (outcome instanceof Error) expect([outcome instanceof KilnError, existsSync(target)]).toEqual([true, false]);
    else expect(readFileSync(target)).toEqual(readFileSync(next));
  }
  expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});
