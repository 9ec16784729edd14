import { closeSync, mkdtempSync, openSync, rmSync, statSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../../dist/runtime/index.js';
import { applyPatch, diffPacks, verifyPack, withPack, writePack } from '../../../src/pack/index.ts';
import { inputsOf } from '../../support/packs.js';
import { findTool, runTool } from '../../support/system.js';
import { compileReader, lineFor } from '../runtime/c-reader.js';

const HUGE = 2 ** 32 + 1000;

/** Reading holes costs nothing in tmpfs, whereas on a disk they fill the page cache. */
function temporaryFolder() {
  const folder = mkdtempSync('/dev/shm/kiln-test-');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A sparse file that ends in `text`, and an entry that is packed after it. */
function sparseInputs(size, text = 'the end') {
  const file = join(temporaryFolder(), 'sparse');
  writeFileSync(file, '');
  truncateSync(file, size);
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, text, size - text.length);
  closeSync(descriptor);
  return [{ path: 'huge', file }, ...inputsOf({ last: 'beyond 4 GiB' })];
}

test('a .kpak over 4 GiB is written, verified and read by every reader', async () => {
  const file = join(temporaryFolder(), 'a.kpak');
  await writePack(file, sparseInputs(HUGE), { level: 0 });
  expect(statSync(file).size).toBeGreaterThan(HUGE);
  expect(await verifyPack(file)).toMatchObject({ ok: true, files: 2 });
  expect(await (await open(file)).text('last')).toBe('beyond 4 GiB');
  expect(runTool(compileReader('gcc', ['-std=c99']), ['file', file, '0last'])).toBe(
    `${lineFor('last', 'beyond 4 GiB')}\n`,
  );
  expect(process.resourceUsage().maxRSS).toBeLessThan(2 ** 20);
});

test('a .zip over 4 GiB is read by unzip and by us', async () => {
  const file = join(temporaryFolder(), 'a.zip');
  await writePack(file, sparseInputs(HUGE), { level: 0 });
  expect(runTool(findTool('unzip'), ['-p', file, 'last'])).toBe('beyond 4 GiB');
  expect(runTool(findTool('unzip'), ['-l', file])).toContain(`${HUGE}`);
  expect(await withPack(file, async (pack) => [pack.find('huge').size, `${await pack.read('last')}`])).toEqual([
    HUGE,
    'beyond 4 GiB',
  ]);
});

test('a .pak refuses an entry that its size field cannot hold', async () => {
  await expect(writePack(join(temporaryFolder(), 'a.pak'), sparseInputs(HUGE))).rejects.toThrow(
    '"huge" is over the 4 GiB',
  );
});

test.each([0, 1])('an entry too large to compare at once is patched in pieces, at level %i', async (level) => {
  const [old, next, patch] = ['old.kpak', 'new.kpak', 'patch'].map((name) => join(temporaryFolder(), name));
  await writePack(old, sparseInputs(3e8), { level });
  await writePack(next, sparseInputs(3e8 + 5, 'another end'), { level });
  expect((await diffPacks(old, next, patch)).size).toBeLessThan(1000);
  await applyPatch(old, patch, old);
  const idOf = (file) => withPack(file, async ({ index }) => index.id);
  expect([await idOf(old), (await verifyPack(old)).ok]).toEqual([await idOf(next), true]);
});
