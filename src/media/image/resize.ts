import { type Footprints, footprints } from './footprints.ts';
import { halfOf, halve } from './halve.ts';
import { blankLike, type Image, isImage8, peakOf, type Size } from './image.ts';
import { LIGHT_STEPS, lightOf8, lightOf16, linearToSrgb, type Role, sampleOfLight } from './light.ts';
import { checkSize } from './limits.ts';

export interface ResizeOptions {
  /** Defaults to `color`. */
  role?: Role;
  /** `nearest` makes no new colours, for pixel art. Defaults to `smooth`. */
  filter?: 'smooth' | 'nearest';
}

/** Clear pixels count for a little, so that a clear area keeps the colour that was bled into it. */
const CLEAR_WEIGHT = 1e-7;

/** Red, green, blue, alpha, and the weight that the colours were multiplied by. */
const SUMS = 5;

/** The largest size that fits a square of `limit`, with the same shape. It never enlarges. */
export function fitWithin({ width, height }: Size, limit: number): Size {
  const longest = Math.max(width, height, limit);
  const fit = (side: number) => Math.max(1, Math.floor((side * limit) / longest));
  return { width: fit(width), height: fit(height) };
}

export function scaledSize({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

function addColorRow(sums: Float64Array, image: Image, y: number, share: number): void {
  const { data, width } = image;
  const light = isImage8(image) ? lightOf8() : lightOf16();
  const perAlpha = share / peakOf(image);
  for (let x = 0, from = y * width * 4, to = 0; x < width; x++, from += 4, to += SUMS) {
    const alpha = data[from + 3];
    const weight = alpha * perAlpha + share * CLEAR_WEIGHT;
    sums[to] += weight * light[data[from]];
    sums[to + 1] += weight * light[data[from + 1]];
    sums[to + 2] += weight * light[data[from + 2]];
    sums[to + 3] += share * alpha;
    sums[to + 4] += weight;
  }
}

function addDataRow(sums: Float64Array, { data, width }: Image, y: number, share: number): void {
  for (let x = 0, from = y * width * 4, to = 0; x < width; x++, from += 4, to += SUMS) {
    for (let channel = 0; channel < 4; channel++) sums[to + channel] += share * data[from + channel];
    sums[to + 4] += share;
  }
}

/** Narrows one row of sums into the row `y` of `result`. */
function writeRow(
  result: Image,
  y: number,
  sums: Float64Array,
  { count, first, weights }: Footprints,
  role: Role,
): void {
  const { data, width } = result;
  const samples = sampleOfLight();
  const byTable = role === 'color' && isImage8(result);
  for (let x = 0, to = y * width * 4; x < width; x++, to += 4) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    let weight = 0;
    for (let tap = 0, from = first[x] * SUMS; tap < count; tap++, from += SUMS) {
      const share = weights[x * count + tap];
      red += share * sums[from];
      green += share * sums[from + 1];
      blue += share * sums[from + 2];
      alpha += share * sums[from + 3];
      weight += share * sums[from + 4];
    }
    if (byTable) {
      const steps = LIGHT_STEPS / weight;
      data[to] = samples[(red * steps + 0.5) | 0];
      data[to + 1] = samples[(green * steps + 0.5) | 0];
      data[to + 2] = samples[(blue * steps + 0.5) | 0];
    } else {
      data[to] = toSample(red / weight, role);
      data[to + 1] = toSample(green / weight, role);
      data[to + 2] = toSample(blue / weight, role);
    }
    data[to + 3] = alpha + 0.5;
  }
}

function toSample(mean: number, role: Role): number {
  return (role === 'color' ? linearToSrgb(mean) * 65535 : mean) + 0.5;
}

function resample<T extends Image>(image: T, { width, height }: Size, role: Role): T {
  const result = blankLike(image, width, height);
  const columns = footprints(image.width, width);
  const rows = footprints(image.height, height);
  const sums = new Float64Array(image.width * SUMS);
  const addRow = role === 'color' ? addColorRow : addDataRow;
  for (let y = 0; y < height; y++) {
    sums.fill(0);
    for (let tap = 0; tap < rows.count; tap++) {
      const share = rows.weights[y * rows.count + tap];
      if (share > 0) addRow(sums, image, rows.first[y] + tap, share);
    }
    writeRow(result, y, sums, columns, role);
  }
  return result;
}

function pickNearest<T extends Image>(image: T, { width, height }: Size): T {
  const result = blankLike(image, width, height);
  for (let y = 0, to = 0; y < height; y++) {
    const row = Math.floor(((y + 0.5) * image.height) / height) * image.width;
    for (let x = 0; x < width; x++) {
      const from = (row + Math.floor(((x + 0.5) * image.width) / width)) * 4;
      for (let channel = 0; channel < 4; channel++) result.data[to++] = image.data[from + channel];
    }
  }
  return result;
}

/** Averaging shortens unit vectors. Where they cancel out, the surface is taken as flat. */
function renormalize(image: Image): void {
  const { data } = image;
  const middle = peakOf(image) / 2;
  for (let at = 0; at < data.length; at += 4) {
    const x = data[at] - middle;
    const y = data[at + 1] - middle;
    const z = data[at + 2] - middle;
    const length = Math.sqrt(x * x + y * y + z * z);
    const cancelled = length < middle / 64;
    const scale = cancelled ? 0 : middle / length;
    data[at] = x * scale + middle + 0.5;
    data[at + 1] = y * scale + middle + 0.5;
    data[at + 2] = cancelled ? 2 * middle : z * scale + middle + 0.5;
  }
}

/**
 * Colour is averaged in linear light and weighted by alpha, so that it neither darkens nor takes a fringe from clear
 * pixels. An image that already has the size is returned as it is.
 */
export function resizeImage<T extends Image>(image: T, size: Size, options: ResizeOptions = {}): T {
  const { role = 'color', filter = 'smooth' } = options;
  if (size.width === image.width && size.height === image.height) return image;
  checkSize(size.width, size.height);
  if (filter === 'nearest') return pickNearest(image, size);
  const half = halfOf(image);
  const halved = size.width === half.width && size.height === half.height;
  const result = halved && isImage8(image) ? (halve(image, role) as T) : resample(image, size, role);
  if (role === 'normal') renormalize(result);
  return result;
}
