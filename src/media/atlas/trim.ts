import { type Image8, pixelWords } from '../image/image.ts';

export interface Trimmed {
  image: Image8;
  /** Where the kept part lay in the original. */
  x: number;
  y: number;
}

/** Cuts away the fully clear rows and columns around an image. Of a wholly clear image, one pixel stays. */
export function trimImage(image: Image8): Trimmed {
  const { width, height, data } = image;
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = 0; y < height; y++) {
    const rowAlpha = y * width * 4 + 3;
    let first = 0;
    while (first < width && data[rowAlpha + first * 4] === 0) first++;
    if (first === width) continue;
    let end = width;
    while (end > right && data[rowAlpha + (end - 1) * 4] === 0) end--;
    left = Math.min(left, first);
    right = end;
    top = Math.min(top, y);
    bottom = y + 1;
  }
  if (bottom === 0) return { image: { width: 1, height: 1, data: new Uint8Array(4) }, x: 0, y: 0 };

  const size = { width: right - left, height: bottom - top };
  if (size.width === width) {
    return { image: { ...size, data: data.subarray(top * width * 4, bottom * width * 4) }, x: 0, y: top };
  }
  const source = pixelWords(image);
  const kept = new Int32Array(size.width * size.height);
  for (let y = top; y < bottom; y++) {
    kept.set(source.subarray(y * width + left, y * width + right), (y - top) * size.width);
  }
  return { image: { ...size, data: new Uint8Array(kept.buffer) }, x: left, y: top };
}
