import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { encode3dsx, read3dsx } from '../../../src/media/console/3dsx.ts';
import { dolSections, elfToDol } from '../../../src/media/console/dol.ts';
import { makePalette } from '../../../src/media/console/gx-palette.ts';
import { encodeRomfs, readRomfs } from '../../../src/media/console/romfs.ts';
import { encodeSmdh } from '../../../src/media/console/smdh.ts';
import { bare3dsx, openInRomfs, powerPcElf } from '../../support/consoles.js';
import { mutate, seeded } from '../../support/random.js';

const code = { address: 0x80004000, bytes: Buffer.alloc(40, 1), code: true };
const data = { address: 0x80005000, bytes: Buffer.alloc(64, 2), bss: 100 };

test('an ELF becomes a DOL with its code, data, BSS and entry point', () => {
  const dol = Buffer.from(elfToDol(powerPcElf([code, data, { address: 0x800050c0, bytes: Buffer.of(), bss: 32 }])));
  const fields = (...offsets) => offsets.map((at) => dol.readUInt32BE(at));
  expect(fields(0x00, 0x48, 0x90)).toEqual([0x100, code.address, 64]);
  expect(fields(0x1c, 0x64, 0xac)).toEqual([0x140, data.address, 64]);
  expect(fields(0xd8, 0xdc, 0xe0)).toEqual([0x80005040, 0xa0, code.address]);
  expect(dol.subarray(0x100)).toEqual(Buffer.concat([code.bytes, Buffer.alloc(24), data.bytes]));
});

test('padding never overwrites a section that starts in the same line', () => {
  const dol = elfToDol(powerPcElf([code, { ...data, address: code.address + 40 }]));
  expect(dolSections(dol)[0].size).toBe(40);
});

test('an ELF that a DOL cannot hold is refused by cause', () => {
  const many = Array.from({ length: 8 }, (_, index) => ({ ...code, address: code.address + index * 64 }));
  expect(() => elfToDol(powerPcElf(many))).toThrow('8 code and 0 data segments');
  expect(() => elfToDol(powerPcElf([data, code]))).toThrow('entry point 0x80005000');
  expect(() => elfToDol(powerPcElf([{ ...code, bss: 8 }, data]))).toThrow('between its BSS ranges');
  expect(() => elfToDol(powerPcElf([code]).fill(1, 5, 6))).toThrow('big-endian PowerPC');
});

const FILES = new Map([
  ['a.txt', Buffer.from('one')],
  ['empty', Buffer.of()],
  ['b/火/é 😀.txt', Buffer.from('deep')],
  ...Array.from({ length: 60 }, (_, index) => [`d${index % 23}/${index}.bin`, Buffer.alloc(index, index)]),
]);

test('every file of a RomFS is found through its hash tables, and by walking it', () => {
  const romfs = Buffer.from(encodeRomfs(FILES));
  for (const [path, bytes] of FILES) expect(openInRomfs(romfs, path), path).toEqual(bytes);
  expect(openInRomfs(romfs, 'A.txt')).toBeUndefined();
  expect(readRomfs(romfs)).toEqual(FILES);
  expect(Buffer.from(encodeRomfs(new Map([...FILES].reverse())))).toEqual(romfs);
});

const icon = (side) => ({ width: side, height: side, data: new Uint8Array(side * side * 4).fill(255) });
const smdh = (title) => Buffer.from(encodeSmdh({ title, description: '', publisher: '', icons: [icon(24), icon(48)] }));

test('a long title is cut between characters', () => {
  const bytes = smdh(`${'x'.repeat(62)}😀`);
  expect(bytes.length).toBe(0x36c0);
  expect(bytes.toString('utf16le', 8, 8 + 0x80)).toBe(`${'x'.repeat(62)}\0\0`);
});

test('a palette keeps clear pixels clear, and stays close to a gradient of more colours than it holds', () => {
  const data = Uint8Array.from({ length: 64 * 4 }, (_, at) =>
    at % 4 === 3 ? (at < 32 ? 0 : 255) : at % 4 === 0 ? at : 0,
  );
  const { format, entries, pack } = makePalette({ width: 64, height: 1, data }, 16);
  expect([format, entries.length, entries[pack(data, 0)]]).toEqual(['rgb5a3', 16, 0]);
  for (let at = 32; at < data.length; at += 4) {
    expect(Math.abs((((entries[pack(data, at)] >> 10) & 31) * 255) / 31 - at)).toBeLessThanOrEqual(13);
  }
});

const packaged = encode3dsx({ ...read3dsx(bare3dsx()), smdh: smdh('x').subarray(0, 16), romfs: encodeRomfs(FILES) });

test.each([
  ['ELF', powerPcElf([code, data]), elfToDol],
  ['DOL', elfToDol(powerPcElf([code, data])), dolSections],
  ['3DSX', packaged, read3dsx],
  ['RomFS', encodeRomfs(FILES), readRomfs],
])('a damaged %s is read or refused, and never crashes', (_, good, read) => {
  const random = seeded(7);
  let refused = 0;
  for (let round = 0; round < 500; round++) {
    try {
      read(mutate(good, random));
    } catch (error) {
      expect(error).toBeInstanceOf(KilnError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(50);
});
