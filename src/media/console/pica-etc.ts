import type { Image8 } from '../image/image.ts';
import { packAlpha4 } from './pica-texels.ts';
import { storeTexels, type Tile, tileTexels } from './texels.ts';

const BLOCK_SIZE = 8;

/** Four blocks, each with its pixels column by column. */
const ALPHA_TILE: Tile = {
  width: 8,
  height: 8,
  xs: Uint8Array.from({ length: 64 }, (_, index) => ((index >> 2) & 3) + (index & 16 ? 4 : 0)),
  ys: Uint8Array.from({ length: 64 }, (_, index) => (index & 3) + (index & 32 ? 4 : 0)),
};

/** One level of a 3DS texture, from the image and its ETC1 blocks, row by row. Its sides are multiples of 8. */
export function etc1ToPica(image: Image8, blocks: Uint8Array, withAlpha: boolean): Uint8Array {
  const alpha = withAlpha ? storeTexels(tileTexels(image, ALPHA_TILE, packAlpha4), 4, false) : undefined;
  const tileColumns = image.width / 8;
  const result = new Uint8Array(blocks.length * (alpha ? 2 : 1));
  for (let block = 0, to = 0; to < result.length; block++) {
    const column = ((block >> 2) % tileColumns) * 2 + (block & 1);
    const row = Math.floor((block >> 2) / tileColumns) * 2 + ((block >> 1) & 1);
    const from = (row * tileColumns * 2 + column) * BLOCK_SIZE;
    if (alpha) for (let byte = 0; byte < BLOCK_SIZE; byte++) result[to++] = alpha[block * BLOCK_SIZE + byte];
    // ETC1 is big-endian everywhere else.
    for (let byte = BLOCK_SIZE - 1; byte >= 0; byte--) result[to++] = blocks[from + byte];
  }
  return result;
}
