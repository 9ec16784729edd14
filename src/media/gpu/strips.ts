import type { Image8 } from '../image/image.ts';

export interface Strip {
  /** The index of the image it was cut from. */
  source: number;
  image: Image8;
}

/**
 * Divides images into batches of about `pixels` each: a large image is cut into strips of whole block rows, and
 * small ones travel together. The strips are views, in order. Only sizes decide the cuts, never the thread count.
 */
export function batchStrips(images: Image8[], blockHeight: number, pixels: number): Strip[][] {
  const batches: Strip[][] = [];
  let room = 0;
  for (const [source, { width, height, data }] of images.entries()) {
    const step = blockHeight * Math.max(1, Math.floor(pixels / (width * blockHeight)));
    for (let top = 0; top < height; top += step) {
      const rows = Math.min(step, height - top);
      if (width * rows > room) {
        batches.push([]);
        room = pixels;
      }
      room -= width * rows;
      const image = { width, height: rows, data: data.subarray(top * width * 4, (top + rows) * width * 4) };
      batches[batches.length - 1].push({ source, image });
    }
  }
  return batches;
}
