import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writePack } from '../../../src/pack/index.ts';
import { fnv1a } from '../../../src/pack/kpak-layout.ts';
import { inputsOf, noise, prose } from '../../support/packs.js';
import { temporaryFolder } from '../../support/project.js';
import { mutate, seeded } from '../../support/random.js';
import { findTool, runTool } from '../../support/system.js';
import { compileReader, lineFor } from './c-reader.js';

const SANITIZED = ['-std=c99', '-O1', '-fsanitize=address,undefined', '-fno-sanitize-recover=all', '-DKILN_ZSTD'];
const LONG = `${'folder/'.repeat(90)}long`;
const FILES = {
  'ui/ok.webp': noise(55),
  'ui/ok_mip1.webp': noise(56),
  'text.txt': prose(900),
  empty: '',
  '😀': 'astral',
  '\uff21': noise(64),
  [LONG]: 'far',
};
const ASSETS = new Map([['ui/ok.png', ['ui/ok.webp', LONG, 'ui/ok_mip1.webp']]]);
const line = (path) => lineFor(path, FILES[path]);
const ANSWERS = {
  ...Object.fromEntries(Object.keys(FILES).map((path) => [`=${path}`, line(path)])),
  '0ui/ok.png': line('ui/ok.webp'),
  '1ui/ok.png': line(LONG),
  '2ui/ok.png': line('ui/ok_mip1.webp'),
  '3ui/ok.png': '! not in the pack',
  '=ui/ok.png': '! not in the pack',
  '0text.txt': line('text.txt'),
  '0text': '! not in the pack',
};

async function packOf(files, level) {
  const file = join(temporaryFolder(), 'a.kpak');
  await writePack(file, inputsOf(files), { level, assets: ASSETS });
  return file;
}
const ask = ([program, ...args], mode, packs, queries = Object.keys(ANSWERS)) =>
  runTool(program, [...args, mode, `${packs}`, ...queries])
    .trimEnd()
    .split('\n');

test.each([
  ['as C++ with zstd', 3, () => [compileReader('g++', ['-std=c++11', '-O2', '-DKILN_ZSTD'], ['-lzstd'])]],
  [
    'on a 32-bit big-endian machine',
    0,
    () => [findTool('qemu-ppc'), compileReader('powerpc-linux-gnu-gcc', ['-std=c99', '-O2', '-static'])],
  ],
])('kiln.h finds and reads entries %s', async (_, level, compile) => {
  const [reader, pack] = [compile(), await packOf(FILES, level)];
  for (const mode of ['memory', 'file']) expect(ask(reader, mode, pack)).toEqual(Object.values(ANSWERS));
});

test('without zstd, a compressed entry says what to do', async () => {
  const [answer] = ask([compileReader('gcc', ['-std=c99'])], 'file', await packOf(FILES), ['0text.txt']);
  expect(answer).toContain('define KILN_ZSTD');
});

/** Damage that the header's and the records' checksums do not give away. */
function withFittedChecks(good, random) {
  const bytes = Buffer.from(good);
  const count = good.readUInt32LE(56);
  const at = 68 + 72 * random.below(count + 1);
  const end = at + (at < 68 + 72 * count ? 72 : 12);
  const field =
    random() < 0.2
      ? random.pick([12, 16, 20, 56, 60, 64])
      : at + 4 * (1 + random.below(Math.min(9, (end - at) / 4 - 1)));
  bytes.writeUInt32LE(random.pick([0, 1, 0xffffffff, 0x7fffffff, random.below(good.length)]), field);
  const text = bytes.subarray(bytes.readUInt32LE(at + 4)).subarray(0, bytes.readUInt32LE(at + 8));
  bytes.writeUInt32LE(fnv1a(text, fnv1a(bytes.subarray(at + 4, end))), at);
  bytes.writeUInt32LE(fnv1a(bytes.subarray(12, 68)), 8);
  return bytes;
}

test('under ASan and UBSan, sound packs are read and damaged ones give the right answer or an error', async () => {
  const reader = [compileReader('gcc', SANITIZED, ['-lzstd'])];
  const big = prose(9e6);
  const [pack, bigPack] = [await packOf(FILES), await packOf({ big })];
  const [good, folder, random] = [readFileSync(pack), temporaryFolder(), seeded(2)];
  const copies = (name, damage) =>
    Array.from({ length: 600 }, (_, round) => {
      writeFileSync(join(folder, name + round), damage(good, random));
      return join(folder, name + round);
    });
  const [damaged, fitted] = [copies('d', mutate), copies('f', withFittedChecks)];
  const expected = Object.values(ANSWERS);
  for (const mode of ['memory', 'file']) {
    expect(ask(reader, mode, pack)).toEqual(expected);
    expect(ask(reader, mode, bigPack, ['0big'])).toEqual([lineFor('big', big)]);
    const wrong = ask(reader, mode, damaged).filter((answer, at) => answer !== expected[at % expected.length]);
    expect(wrong.length).toBeGreaterThan(600);
    expect(wrong.filter((answer) => !/^! .*(damaged|not a \.kpak|newer)/.test(answer))).toEqual([]);
    expect(ask(reader, mode, fitted).length).toBeGreaterThanOrEqual(600 * expected.length);
  }
});
