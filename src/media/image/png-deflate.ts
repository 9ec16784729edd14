import { promisify } from 'node:util';
import { constants, deflateRaw, type ZlibOptions } from 'node:zlib';
import { pngKernel, SLACK_BYTES } from './png-kernel.ts';

/** Rows that were compressed with no knowledge of the rest of their PNG, so that they can be kept and reused. */
export interface PngBand {
  deflated: Uint8Array;
  /** The Adler-32 and length of the rows before compression. */
  checksum: number;
  length: number;
}

export interface Rows {
  count: number;
  stride: number;
  pixelBytes: number;
  /** Puts the rows in the kernel's memory. That from `spare` on is free to use. */
  write(to: number, spare: number): void;
}

/** How many earlier places our kernel tries for each match, or the options with which zlib does the work. */
export type Search = number | ZlibOptions;

const ZLIB_HEADER = Uint8Array.of(0x78, 0x9c);
const ADLER_MODULUS = 65521;

/** Writes the rows into the kernel's memory, with room after them for the result. */
function layOut({ count, stride, write }: Rows) {
  const { loops, start, memoryUpTo } = pngKernel();
  const length = count * stride;
  const end = start + length;
  const reach = end + SLACK_BYTES + 2 * length;
  memoryUpTo(reach);
  write(start, end + SLACK_BYTES);
  return { loops, memory: memoryUpTo(reach), start, end, length, checksum: loops.adler32(start, end) };
}

export function deflateAtOnce(rows: Rows, tries: number): PngBand {
  const { loops, memory, start, end, length, checksum } = layOut(rows);
  const to = end + SLACK_BYTES;
  const deflated = Buffer.allocUnsafe(loops.deflate(start, end, to, rows.pixelBytes, rows.stride, tries) - to);
  memory.copy(deflated, 0, to);
  return { deflated, checksum, length };
}

/** The rows are written before this returns. zlib then works on a thread of its own. */
export async function deflateRows(rows: Rows, search: Search): Promise<PngBand> {
  if (typeof search === 'number') return deflateAtOnce(rows, search);
  const { memory, start, end, length, checksum } = layOut(rows);
  // With room for all its output, zlib needs nothing more from this thread.
  const options = { ...search, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: length + 1024 };
  return {
    deflated: await promisify(deflateRaw)(Buffer.copyBytesFrom(memory, start, end - start), options),
    checksum,
    length,
  };
}

/** The Adler-32 of two runs of bytes, from that of each. */
function appendChecksum(before: number, { checksum, length }: PngBand): number {
  const added = (before & 0xffff) + ADLER_MODULUS - 1;
  const low = (added + (checksum & 0xffff)) % ADLER_MODULUS;
  const high = ((before >>> 16) + (checksum >>> 16) + added * (length % ADLER_MODULUS)) % ADLER_MODULUS;
  return (high << 16) | low;
}

/** The bands as one zlib stream, in parts. It ends with an empty last block and the checksum. */
export function zlibStream(bands: PngBand[]): Uint8Array[] {
  const sum = bands.reduce(appendChecksum, 1);
  const ending = Uint8Array.of(3, 0, sum >> 24, sum >> 16, sum >> 8, sum);
  return [ZLIB_HEADER, ...bands.map(({ deflated }) => deflated), ending];
}
