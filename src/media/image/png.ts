import { crc32 } from 'node:zlib';
import { type Image, isOpaque, type Size } from './image.ts';
import { deflateAtOnce, deflateRows, type PngBand, type Search, zlibStream } from './png-deflate.ts';
import { IDAT, IHDR } from './png-info.ts';
import { type Channels, NO_FILTER, PAETH, type Range, type RowFilter, rowBytes, rowsOf } from './png-rows.ts';

export interface PngOptions {
  /** `best` takes several times as long, for a few percent fewer bytes. Defaults to `fast`. */
  effort?: 'fast' | 'best';
  /** The image is known to be grey, so one colour channel is enough. */
  grey?: boolean;
}

export interface Method {
  filter: RowFilter;
  search: Search;
  /** Its size is multiplied by this before methods are compared, so that a slow one must earn its time. */
  handicap: number;
}

/** Flat art deflates best unfiltered. Photographs need a filter, after which searching for matches finds little. */
const METHODS: Record<'fast' | 'best', Method[]> = {
  fast: [
    { filter: NO_FILTER, search: 8, handicap: 1.04 },
    { filter: PAETH, search: 0, handicap: 1 },
    { filter: PAETH, search: 8, handicap: 1.04 },
  ],
  best: [
    { filter: NO_FILTER, search: { level: 9 }, handicap: 1 },
    { filter: PAETH, search: 0, handicap: 1 },
    { filter: PAETH, search: { level: 9 }, handicap: 1 },
  ],
};

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const END_CHUNK = Buffer.from('\0\0\0\0IEND\xae\x42\x60\x82', 'latin1');
const HEADER_BYTES = 13;
const COLOR_TYPE_BY_CHANNELS = { 1: 0, 2: 4, 3: 2, 4: 6 };
const CHUNK_FRAME_BYTES = 12;
/** Strips are cut by size alone, so the file is the same however many threads there are. */
const STRIP_BYTES = 2 ** 20;
/** Images up to this size are mostly sprites and their mips. Sampling one would cost as much as writing it. */
const SMALL_BYTES = 2 ** 17;
const SMALL_TRIES = 4;
const BAND_ROWS = 4;
const ROWS_PER_BAND = 128;

/** Tries each method on a few bands of rows. */
export async function chooseMethod(image: Image, channels: Channels, effort: 'fast' | 'best'): Promise<Method> {
  const { height } = image;
  const methods = METHODS[effort];
  const bands = Math.max(height > ROWS_PER_BAND * 2 ? 3 : 1, Math.floor(height / ROWS_PER_BAND));
  const rows = effort === 'best' ? 8 * BAND_ROWS : BAND_ROWS;
  const ranges = Array.from({ length: bands }, (_, band): Range => {
    const top = Math.floor(((band + 0.5) * height) / bands);
    return [top, Math.min(height, Math.floor(((band + 1.5) * height) / bands), top + rows)];
  });
  const samples = methods.map(({ filter, search }) => deflateRows(rowsOf(image, channels, filter, ranges), search));
  const costs = (await Promise.all(samples)).map(({ deflated }, index) => methods[index].handicap * deflated.length);
  return methods[costs.indexOf(Math.min(...costs))];
}

/** Frames the data that lies from `start + 8` up to `end` as a chunk. Returns where that ends. */
function frameChunk(file: Buffer, start: number, end: number, type: number): number {
  file.writeUInt32BE(end - start - 8, start);
  file.writeUInt32BE(type, start + 4);
  return file.writeUInt32BE(crc32(new Uint8Array(file.buffer, file.byteOffset + start + 4, end - start - 4)), end);
}

/** The file whose rows are the bands, top to bottom. `depth` is in bits a sample. */
export function pngFile({ width, height }: Size, depth: number, channels: Channels, bands: PngBand[]): Uint8Array {
  const stream = zlibStream(bands);
  const fixedBytes = SIGNATURE.length + HEADER_BYTES + 2 * CHUNK_FRAME_BYTES + END_CHUNK.length;
  const file = Buffer.allocUnsafe(stream.reduce((sum, part) => sum + part.length, fixedBytes));
  file.set(SIGNATURE);
  let at = file.writeUInt32BE(width, SIGNATURE.length + 8);
  at = file.writeUInt32BE(height, at);
  at = file.writeUInt8(depth, at);
  // Three zeros follow, for the usual compression, the usual filters and no interlacing.
  at = file.writeUInt32LE(COLOR_TYPE_BY_CHANNELS[channels], at);
  const afterHeader = frameChunk(file, SIGNATURE.length, at, IHDR);
  at = afterHeader + 8;
  for (const part of stream) {
    file.set(part, at);
    at += part.length;
  }
  file.set(END_CHUNK, frameChunk(file, afterHeader, at, IDAT));
  return file;
}

/** Writes the image at its own depth, with alpha only if some pixel needs it. */
export async function encodePng(image: Image, options: PngOptions = {}): Promise<Uint8Array> {
  const { effort = 'fast', grey = false } = options;
  const { height, data } = image;
  const channels = ((grey ? 1 : 3) + (isOpaque(image) ? 0 : 1)) as Channels;
  const depth = data.BYTES_PER_ELEMENT * 8;
  if (effort === 'fast' && rowBytes(image, channels) * height <= SMALL_BYTES) {
    return pngFile(image, depth, channels, [
      deflateAtOnce(rowsOf(image, channels, NO_FILTER, [[0, height]]), SMALL_TRIES),
    ]);
  }
  const { filter, search } = await chooseMethod(image, channels, effort);
  const stripRows = Math.ceil(STRIP_BYTES / rowBytes(image, channels));
  const strips = [];
  for (let top = 0; top < height; top += stripRows) {
    strips.push(deflateRows(rowsOf(image, channels, filter, [[top, Math.min(height, top + stripRows)]]), search));
  }
  return pngFile(image, depth, channels, await Promise.all(strips));
}
