import { KilnError } from '../../base/errors.ts';

/** The largest texture that GPUs take. As RGBA it is 1 GB. */
const MAX_PIXELS = 16384 * 16384;

export function checkSize(width: number, height: number): void {
  if (!(width > 0 && height > 0)) throw new KilnError(`the image has no pixels (${width}×${height})`);
  if (width * height > MAX_PIXELS) {
    throw new KilnError(`the image is ${width}×${height}, over the limit of 16384×16384 pixels in all`);
  }
}
