import type { Image8 } from '../image/image.ts';
import type { Packing, Placement, Size } from './pack-rectangles.ts';

/** One number per pixel. Decoders may hand over bytes at an odd offset, which have to be copied first. */
export function pixelsOf({ data }: Image8): Uint32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

function turnClockwise(source: Uint32Array, { width, height }: Size): Uint32Array {
  const turned = new Uint32Array(source.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) turned[x * height + (height - 1 - y)] = source[y * width + x];
  }
  return turned;
}

/** Copies an image onto a page. The placement is the corner of its `extrude` border, which repeats its edge pixels. */
function draw(page: Uint32Array, stride: number, image: Image8, { x, y, rotated }: Placement, extrude: number): void {
  const source = rotated ? turnClockwise(pixelsOf(image), image) : pixelsOf(image);
  const [width, height] = rotated ? [image.height, image.width] : [image.width, image.height];
  for (let row = -extrude; row < height + extrude; row++) {
    const from = Math.min(Math.max(row, 0), height - 1) * width;
    const to = (y + extrude + row) * stride + x + extrude;
    page.set(source.subarray(from, from + width), to);
    for (let step = 1; step <= extrude; step++) {
      page[to - step] = source[from];
      page[to + width - 1 + step] = source[from + width - 1];
    }
  }
}

/**
 * Draws one page of a packing on a clear ground. Rotated images turn clockwise.
 * With `extrude`, each image must have been packed that much larger on every side.
 * The pixels lie in shared memory, so that threads can encode them without a copy.
 *
 * @example
 * const packing = packRectangles(images, { maxSize: 2048, padding: 2 });
 * const pages = packing.pages.map((_, page) => composePage(images, packing, page));
 */
export function composePage(images: readonly Image8[], packing: Packing, page: number, extrude = 0): Image8 {
  const { width, height } = packing.pages[page];
  const pixels = new Uint32Array(new SharedArrayBuffer(width * height * 4));
  packing.placements.forEach((placement, index) => {
    if (placement.page === page && images[index].data.length > 0)
      draw(pixels, width, images[index], placement, extrude);
  });
  return { width, height, data: new Uint8Array(pixels.buffer) };
}
