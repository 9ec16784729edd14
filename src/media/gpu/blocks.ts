import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import type { Image8 } from '../image/image.ts';
import { loadKernel } from '../kernel.ts';
import { blockOf, encodedSize, MAX_SIDE, type NativeFormat } from './formats.ts';

/** See assembly/blocks.ts. */
type BlockKernel = Record<NativeFormat, (width: number, height: number) => void> &
  Record<'input' | 'output' | 'maxBlocks', () => number>;

const blockKernel = once(() => loadKernel<BlockKernel>('blocks'));

/**
 * Encodes an image with Kiln's own SIMD encoder. Returns its 4×4 blocks, row by row.
 * `bc1` and `etc1` ignore alpha, `bc1a` cuts it at 128, `bc4` takes red, and `bc5` red and green.
 */
export function encodeBlocks({ width, height, data }: Image8, format: NativeFormat): Uint8Array {
  if (width > MAX_SIDE) throw new KilnError(`a GPU texture is at most ${MAX_SIDE} pixels wide, not ${width}`);
  const kernel = blockKernel();
  const memory = new Uint8Array(kernel.memory.buffer);
  const blocks = new Uint8Array(encodedSize({ width, height }, format));
  const blocksAcross = Math.ceil(width / 4);
  const rowBytes = blocksAcross * blockOf(format).bytes;
  const bandHeight = 4 * Math.floor(kernel.maxBlocks() / blocksAcross);
  for (let top = 0; top < height; top += bandHeight) {
    const rows = Math.min(bandHeight, height - top);
    memory.set(data.subarray(top * width * 4, (top + rows) * width * 4), kernel.input());
    kernel[format](width, rows);
    const encoded = memory.subarray(kernel.output(), kernel.output() + Math.ceil(rows / 4) * rowBytes);
    blocks.set(encoded, (top / 4) * rowBytes);
  }
  return blocks;
}
