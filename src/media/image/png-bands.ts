import { constants, createDeflate } from 'node:zlib';
import type { Image8, Size } from './image.ts';
import { chooseMethod, type PngOptions, pngFile } from './png.ts';
import { trailerOf, ZLIB_HEADER } from './png-deflate.ts';
import { NO_FILTER, packRows } from './png-rows.ts';

/** Rows of an RGBA PNG that were compressed with no knowledge of the rest, so that they can be kept and reused. */
export interface PngBand {
  deflated: Uint8Array;
  /** The Adler-32 and length of the rows before compression. */
  checksum: number;
  length: number;
}

const ADLER_MODULUS = 65521;
const FLUSH_MARK = Uint8Array.of(0, 0, 0xff, 0xff);
const EMPTY_LAST_BLOCK = Uint8Array.of(3, 0);

/**
 * The pixels are read before this returns, so the caller may reuse them while the band is being deflated.
 * `spare` is memory to work in until then.
 */
export async function encodeBand(
  pixels: Image8,
  { effort = 'fast' }: PngOptions = {},
  spare?: Uint8Array,
): Promise<PngBand> {
  const { filter, zlib } = chooseMethod(pixels, 4, effort);
  const rows = packRows(pixels, 4, filter, 0, pixels.height, spare);
  // A filter would refer to the last row of the band above.
  rows.set(packRows(pixels, 4, NO_FILTER, 0, 1));
  // zlib sums the rows far faster than we could, but tells the sum only at the end of a stream. So the stream is
  // flushed to a byte boundary, then ended, and its header and ending are cut off.
  const deflate = createDeflate({ ...zlib, flush: constants.Z_SYNC_FLUSH, chunkSize: 1024 + (rows.length >> 2) });
  deflate.write(rows, () => deflate.end());
  const stream = Buffer.concat(await deflate.toArray());
  const trailer = stream.length - 4;
  const end = stream.subarray(0, trailer).lastIndexOf(FLUSH_MARK) + FLUSH_MARK.length;
  return {
    deflated: stream.subarray(ZLIB_HEADER.length, end),
    checksum: stream.readUInt32BE(trailer),
    length: rows.length,
  };
}

/** The Adler-32 of two runs of bytes, from that of each. */
function appendChecksum(before: number, { checksum, length }: PngBand): number {
  const added = (before & 0xffff) + ADLER_MODULUS - 1;
  const low = (added + (checksum & 0xffff)) % ADLER_MODULUS;
  const high = ((before >>> 16) + (checksum >>> 16) + added * (length % ADLER_MODULUS)) % ADLER_MODULUS;
  return (high << 16) | low;
}

/** The PNG whose rows are the bands, top to bottom. */
export function joinBands(size: Size, bands: PngBand[]): Uint8Array {
  const trailer = trailerOf(bands.reduce(appendChecksum, 1));
  return pngFile(size, 8, 4, [ZLIB_HEADER, ...bands.map(({ deflated }) => deflated), EMPTY_LAST_BLOCK, trailer]);
}
