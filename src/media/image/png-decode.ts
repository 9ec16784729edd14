import { bytesOf } from '../../base/bytes.ts';
import type { Image8, Size } from './image.ts';
import { IDAT, pngChunks, TRNS } from './png-info.ts';
import { pngKernel, SLACK_BYTES } from './png-kernel.ts';

/** A kernel's memory never shrinks. */
const MOST_PIXELS = 2048 * 2048;
const CHANNELS_BY_COLOR_TYPE: Record<number, number> = { 2: 3, 6: 4 };
/** The methods of compression, filtering and interlacing follow the colour type, and are all zero in the usual PNG. */
const [DEPTH_AT, COLOR_TYPE_AT] = [24, 25];
/** A chunk that a decoder may skip has a name that starts in lower case. */
const OPTIONAL = 0x2000_0000;
const ZLIB_HEADER_BYTES = 2;

/** Deflate, with a window that PNG allows and no dictionary. */
const isZlibHeader = (header: number) => (header & 0x8f20) === 0x0800 && header % 31 === 0;

/** The pixel data, if its chunks follow one another and no other chunk bears on its meaning. */
function dataChunks(file: Uint8Array): Uint8Array[] | undefined {
  const chunks = [...pngChunks(file)].slice(1, -1);
  if (chunks.some(({ type }) => type === TRNS || (type !== IDAT && !(type & OPTIONAL)))) return undefined;
  const isData = ({ type }: { type: number }) => type === IDAT;
  const run = chunks.slice(chunks.findIndex(isData), chunks.findLastIndex(isData) + 1);
  return run.every(isData) ? run.map(({ data }) => data) : undefined;
}

/**
 * Decodes the usual PNG: 8-bit RGB or RGBA, of modest size, not interlaced. The general decoder keeps two copies of
 * each image until a full garbage collection, which for thousands of sprites takes longer than the decoding.
 * Gives nothing for any other PNG, or one that is not exactly as it should be.
 */
export function decodeUsualPng(file: Uint8Array, { width, height }: Size): Image8 | undefined {
  const channels = CHANNELS_BY_COLOR_TYPE[file[COLOR_TYPE_AT]];
  const methods = file[COLOR_TYPE_AT + 1] | file[COLOR_TYPE_AT + 2] | file[COLOR_TYPE_AT + 3];
  const isUsual = channels && file[DEPTH_AT] === 8 && methods === 0;
  if (!isUsual || width * height > MOST_PIXELS || file.length > MOST_PIXELS * 4) return undefined;
  const parts = dataChunks(file);
  if (!parts) return undefined;
  const { loops, start, memoryUpTo } = pngKernel();
  const rows = start + file.length + SLACK_BYTES;
  const rowsEnd = rows + (1 + width * channels) * height;
  const pixels = rowsEnd + SLACK_BYTES + width * 4;
  const memory = memoryUpTo(pixels + width * height * 4);
  let end = start;
  for (const part of parts) {
    memory.set(part, end);
    end += part.length;
  }
  if (!isZlibHeader(memory.readUInt16BE(start))) return undefined;
  const checksumAt = loops.inflate(start + ZLIB_HEADER_BYTES, end, rows, rowsEnd - rows);
  if (checksumAt !== end - 4 || memory.readInt32BE(checksumAt) !== loops.adler32(rows, rowsEnd)) return undefined;
  if (!loops.unfilterRows(rows, pixels, width, height, channels)) return undefined;
  const data = Buffer.allocUnsafe(width * height * 4);
  memory.copy(data, 0, pixels);
  return { width, height, data: bytesOf(data) };
}
