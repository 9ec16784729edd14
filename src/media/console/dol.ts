import { alignUp, ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';

const HEADER_SIZE = 0x100;
const TEXT_SLOTS = 7;
const DATA_SLOTS = 11;
/** Loaders move sections by DMA, in whole cache lines. */
const LINE = 32;
const ELF_MAGIC = 0x7f454c46;
const ELF_32_BIT_BIG_ENDIAN = 0x0102;
const ELF_EXECUTABLE = 2;
const ELF_POWERPC = 20;
const SEGMENT_LOAD = 1;
const SEGMENT_EXECUTABLE = 1;
/** The Wii's two memories together; no program that boots is larger. */
const MAX_PROGRAM_SIZE = 88 * 2 ** 20;

interface Segment {
  address: number;
  bytes: Uint8Array;
  memorySize: number;
  executable: boolean;
}

export function isElf(bytes: Uint8Array): boolean {
  return bytes.length >= 4 && new ByteReader(bytes, 'ELF', 'big').u32() === ELF_MAGIC;
}

function readElf(elf: Uint8Array): { entry: number; segments: Segment[] } {
  const reader = new ByteReader(elf, 'ELF', 'big');
  if (reader.u32() !== ELF_MAGIC) throw new KilnError('the file is not an ELF');
  if (
    reader.u16() !== ELF_32_BIT_BIG_ENDIAN ||
    reader.seek(16).u16() !== ELF_EXECUTABLE ||
    reader.u16() !== ELF_POWERPC
  ) {
    throw new KilnError('the ELF is not a linked 32-bit big-endian PowerPC program; build it with devkitPPC');
  }
  const entry = reader.seek(24).u32();
  const table = reader.u32();
  const stride = reader.seek(42).u16();
  const count = reader.u16();
  const segments: Segment[] = [];
  for (let index = 0; index < count; index++) {
    reader.seek(table + index * stride);
    const [type, offset, , address, fileSize, memorySize, flags] = Array.from({ length: 7 }, () => reader.u32());
    if (type !== SEGMENT_LOAD || memorySize === 0) continue;
    if (fileSize > memorySize) throw new KilnError(`segment ${index} of the ELF is larger in the file than in memory`);
    const bytes = reader.seek(offset).bytes(fileSize);
    segments.push({ address, bytes, memorySize, executable: (flags & SEGMENT_EXECUTABLE) !== 0 });
  }
  return { entry, segments };
}

/** A DOL has room for one range to clear. Loaders may clear it last, so it must not span loaded bytes. */
function bssRange(segments: Segment[]): { address: number; size: number } {
  const cleared = segments.filter(({ bytes, memorySize }) => memorySize > bytes.length);
  if (cleared.length === 0) return { address: 0, size: 0 };
  const address = Math.min(...cleared.map((segment) => segment.address + segment.bytes.length));
  const end = Math.max(...cleared.map((segment) => segment.address + segment.memorySize));
  if (segments.some((s) => s.bytes.length > 0 && s.address < end && s.address + s.bytes.length > address)) {
    throw new KilnError('the ELF has loaded data between its BSS ranges, but a DOL holds one; link them together');
  }
  return { address, size: end - address };
}

/** Converts a linked PowerPC program to the executable format of the GameCube and Wii. */
export function elfToDol(elf: Uint8Array): Uint8Array {
  const { entry, segments } = readElf(elf);
  const loaded = segments.filter(({ bytes }) => bytes.length > 0);
  const text = loaded.filter(({ executable }) => executable);
  const data = loaded.filter(({ executable }) => !executable);
  if (text.length > TEXT_SLOTS || data.length > DATA_SLOTS) {
    throw new KilnError(
      `the ELF has ${text.length} code and ${data.length} data segments, but a DOL holds ${TEXT_SLOTS} and ${DATA_SLOTS}`,
    );
  }
  if (!text.some(({ address, bytes }) => entry >= address && entry < address + bytes.length)) {
    throw new KilnError(`the entry point 0x${entry.toString(16)} is outside the ELF's code`);
  }
  if (loaded.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_PROGRAM_SIZE) {
    throw new KilnError("the program is larger than the console's memory");
  }

  const writer = new ByteWriter('big').zeros(HEADER_SIZE);
  const place = ({ address, bytes }: Segment, slot: number) => {
    writer.setU32(4 * slot, writer.length);
    writer.setU32(0x48 + 4 * slot, address);
    // Dolphin refuses a file that ends before a section's last line, so the padding is written either way.
    const padded = alignUp(bytes.length, LINE);
    const overruns = loaded.some((other) => other.address > address && other.address < address + padded);
    writer.setU32(0x90 + 4 * slot, overruns ? bytes.length : padded);
    writer.bytes(bytes).align(LINE);
  };
  for (const [index, segment] of text.entries()) place(segment, index);
  for (const [index, segment] of data.entries()) place(segment, TEXT_SLOTS + index);
  const bss = bssRange(segments);
  return writer.setU32(0xd8, bss.address).setU32(0xdc, bss.size).setU32(0xe0, entry).finish();
}

/** The address and size of each section that a DOL loads. Throws if the file is not one. */
export function dolSections(dol: Uint8Array): { address: number; size: number }[] {
  const reader = new ByteReader(dol, 'DOL', 'big');
  const [offsets, addresses, sizes] = [0, 1, 2].map(() =>
    Array.from({ length: TEXT_SLOTS + DATA_SLOTS }, () => reader.u32()),
  );
  const slots = [...sizes.keys()].filter((slot) => sizes[slot] > 0);
  if (sizes[0] === 0 || slots.some((slot) => offsets[slot] < HEADER_SIZE || offsets[slot] + sizes[slot] > dol.length)) {
    throw new KilnError('the file is not a DOL, or it is cut short');
  }
  return slots.map((slot) => ({ address: addresses[slot], size: sizes[slot] }));
}
