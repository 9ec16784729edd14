import { type Image, isOpaque, peakOf, type Size } from './image.ts';

const PALETTE_COLORS = 256;
const TINY_PIXELS = 64 * 64;

/** Whether an image has no more colours than a palette holds, as pixel art and flat-shaded swatches do. */
function hasFewColors({ data }: Image): boolean {
  const colors = new Set<number>();
  let previous = 0;
  for (let at = 0; at < data.length; at += 4) {
    const color = data[at + 3] && data[at] ^ (data[at + 1] << 8) ^ (data[at + 2] << 16) ^ (data[at + 3] << 24);
    if (color === previous) continue;
    previous = color;
    if (colors.add(color).size > PALETTE_COLORS) return false;
  }
  return true;
}

export function isTiny({ width, height }: Size): boolean {
  return width * height <= TINY_PIXELS;
}

/** Whether lossy coding would show on an image, for little gain. */
export function isDelicateImage(image: Image): boolean {
  return isTiny(image) || hasFewColors(image);
}

/** The step in one channel, from a pixel to the next, that counts as a hard edge. */
const HARD_EDGE = 24;

/** Whether an image is cut out, or is mostly flat colour between hard edges, as sprites and interfaces are. */
export function looksDrawn(image: Image): boolean {
  if (!isOpaque(image)) return true;
  const { data } = image;
  const hardEdge = (HARD_EDGE * peakOf(image)) / 255;
  let [flat, edges] = [0, 0];
  for (let at = 4; at < data.length; at += 4) {
    const step = Math.max(
      Math.abs(data[at] - data[at - 4]),
      Math.abs(data[at + 1] - data[at - 3]),
      Math.abs(data[at + 2] - data[at - 2]),
    );
    if (step === 0) flat++;
    else if (step >= hardEdge) edges++;
  }
  const pixels = data.length / 4;
  return flat >= pixels / 2 && edges >= pixels / 200;
}

const SAMPLED_PIXELS = 1021;

/** Whether most pixels are unit vectors that on average point out of the surface. Bakers leave the rest blank. */
export function looksLikeNormals(image: Image): boolean {
  const { data } = image;
  const middle = peakOf(image) / 2;
  const samples = Math.min(SAMPLED_PIXELS, data.length / 4);
  let [units, sumX, sumY, sumZ] = [0, 0, 0, 0];
  for (let sample = 0; sample < samples; sample++) {
    const at = Math.floor((sample * data.length) / 4 / samples) * 4;
    const [x, y, z] = [data[at] / middle - 1, data[at + 1] / middle - 1, data[at + 2] / middle - 1];
    if (Math.abs(Math.sqrt(x * x + y * y + z * z) - 1) > 0.15) continue;
    units++;
    sumX += x;
    sumY += y;
    sumZ += z;
  }
  return units >= samples / 2 && sumZ > 4 * Math.max(Math.abs(sumX), Math.abs(sumY));
}
