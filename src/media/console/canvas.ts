import { blankLike, type Image, type Size } from '../image/image.ts';
import { MAX_SIDE } from './formats.ts';

/** The smallest size that holds `size` and has powers of two for sides, from `least` to what consoles take. */
export function powerOfTwoSize({ width, height }: Size, least = 1): Size {
  const raise = (side: number) => Math.min(MAX_SIDE, Math.max(least, 2 ** (32 - Math.clz32(side - 1))));
  return { width: raise(width), height: raise(height) };
}

export function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/** The image at the top left of a larger one. The rest is clear, in the edge's colours, so filtering finds no fringe. */
export function padImage<T extends Image>(image: T, size: Size): T {
  if (isSameSize(image, size)) return image;
  const result = blankLike(image, size.width, size.height);
  for (let y = 0, to = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++, to += 4) {
      const from = (Math.min(y, image.height - 1) * image.width + Math.min(x, image.width - 1)) * 4;
      const channels = x < image.width && y < image.height ? 4 : 3;
      for (let channel = 0; channel < channels; channel++) result.data[to + channel] = image.data[from + channel];
    }
  }
  return result;
}
