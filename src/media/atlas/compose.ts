import { type Image8, pixelWords, type Size } from '../image/image.ts';
import type { Packing, Placement } from './pack-rectangles.ts';

function turnClockwise(source: Int32Array, { width, height }: Size): Int32Array {
  const turned = new Int32Array(source.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) turned[x * height + (height - 1 - y)] = source[y * width + x];
  }
  return turned;
}

/**
 * Copies an image onto a page, or a band of one: rows above and below `target` are left out. A rotated image turns
 * clockwise. The place is the corner of its `extrude` border, which repeats its edge pixels.
 */
export function drawImage(
  target: Image8,
  image: Image8,
  { x, y, rotated }: Omit<Placement, 'page'>,
  extrude = 0,
): void {
  if (image.data.length === 0) return;
  const page = pixelWords(target);
  const source = rotated ? turnClockwise(pixelWords(image), image) : pixelWords(image);
  const [width, height] = rotated ? [image.height, image.width] : [image.width, image.height];
  const bottom = Math.min(target.height, y + height + 2 * extrude);
  for (let row = Math.max(0, y); row < bottom; row++) {
    const from = Math.min(Math.max(row - y - extrude, 0), height - 1) * width;
    const to = row * target.width + x + extrude;
    page.set(source.subarray(from, from + width), to);
    for (let step = 1; step <= extrude; step++) {
      page[to - step] = source[from];
      page[to + width - 1 + step] = source[from + width - 1];
    }
  }
}

/** A clear page. It lies in shared memory, so that threads can encode it without a copy. */
export function blankPage({ width, height }: Size): Image8 {
  return { width, height, data: new Uint8Array(new SharedArrayBuffer(width * height * 4)) };
}

/**
 * Draws one page of a packing. With `extrude`, each image must have been packed that much larger on every side.
 *
 * @example
 * const packing = packRectangles(images, { maxSize: 2048, padding: 2 });
 * const pages = packing.pages.map((_, page) => composePage(images, packing, page));
 */
export function composePage(images: readonly Image8[], packing: Packing, page: number, extrude = 0): Image8 {
  const target = blankPage(packing.pages[page]);
  packing.placements.forEach((placement, index) => {
    if (placement.page === page) drawImage(target, images[index], placement, extrude);
  });
  return target;
}
