import { bytesOf } from '../../base/bytes.ts';
import type { Image8, Size } from './image.ts';
import { IDAT, pngChunks, TRNS } from './png-info.ts';
import { pngKernel, SLACK_BYTES } from './png-kernel.ts';

/** A kernel's memory never shrinks. */
const MOST_PIXELS = 2048 * 2048;
const CHANNELS_BY_COLOR_TYPE: Record<number, number> = { 2: 3, 6: 4 };
const [DEPTH_AT, COLOR_TYPE_AT, INTERLACE_AT] = [24, 25, 28];
const ZLIB_HEADER_BYTES = 2;

/**
 * Decodes the usual PNG: 8-bit RGB or RGBA, of modest size, not interlaced. The general decoder keeps two copies of
 * each image until a full garbage collection, which for thousands of sprites takes longer than the decoding.
 * Gives nothing for any other PNG, or one that is not exactly as it should be.
 */
export function decodeUsualPng(file: Uint8Array, { width, height }: Size): Image8 | undefined {
  const channels = CHANNELS_BY_COLOR_TYPE[file[COLOR_TYPE_AT]];
  const isUsual = channels && file[DEPTH_AT] === 8 && file[INTERLACE_AT] === 0;
  if (!isUsual || width * height > MOST_PIXELS || file.length > MOST_PIXELS * 4) return undefined;
  const { loops, start, memoryUpTo } = pngKernel();
  const rows = start + file.length + SLACK_BYTES;
  const rowsEnd = rows + (1 + width * channels) * height;
  const pixels = rowsEnd + SLACK_BYTES + width * 4;
  const memory = memoryUpTo(pixels + width * height * 4);
  let end = start;
  for (const { type, data } of pngChunks(file)) {
    if (type === TRNS) return undefined;
    if (type !== IDAT) continue;
    memory.set(data, end);
    end += data.length;
  }
  const checksumAt = loops.inflate(start + ZLIB_HEADER_BYTES, end, rows, rowsEnd - rows);
  if (checksumAt !== end - 4 || memory.readInt32BE(checksumAt) !== loops.adler32(rows, rowsEnd)) return undefined;
  if (!loops.unfilterRows(rows, pixels, width, height, channels)) return undefined;
  const data = Buffer.allocUnsafe(width * height * 4);
  memory.copy(data, 0, pixels);
  return { width, height, data: bytesOf(data) };
}
