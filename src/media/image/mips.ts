import { halfOf } from './halve.ts';
import type { Image } from './image.ts';
import { type ResizeOptions, resizeImage } from './resize.ts';

/** The image and each half of it down to 1×1. Level n is `max(1, width >> n)` by `max(1, height >> n)`. */
export function mipChain<T extends Image>(image: T, options?: ResizeOptions): T[] {
  const levels = [image];
  for (let level = image; level.width > 1 || level.height > 1; levels.push(level)) {
    level = resizeImage(level, halfOf(level), options);
  }
  return levels;
}
