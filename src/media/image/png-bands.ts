import type { Image8, Size } from './image.ts';
import { chooseMethod, type PngOptions, pngFile } from './png.ts';
import { deflateRows, type PngBand } from './png-deflate.ts';
import { NO_FILTER, rowsOf } from './png-rows.ts';

/** Rows of an RGBA PNG. The pixels must stay as they are until this settles. */
export async function encodeBand(pixels: Image8, { effort = 'fast' }: PngOptions = {}): Promise<PngBand> {
  const { filter, search } = await chooseMethod(pixels, 4, effort);
  const rows = rowsOf(pixels, 4, filter, [[0, pixels.height]]);
  const write = (to: number, spare: number) => {
    rows.write(to, spare);
    // A filter would refer to the last row of the band above.
    rowsOf(pixels, 4, NO_FILTER, [[0, 1]]).write(to, spare);
  };
  return deflateRows({ ...rows, write }, search);
}

/** The PNG whose rows are the bands, top to bottom. */
export function joinBands(size: Size, bands: PngBand[]): Uint8Array {
  return pngFile(size, 8, 4, bands);
}
