import { copyOf, type Image, peakOf } from './image.ts';

/** Multiplies the stored colours by alpha, as engines that blend with `ONE, ONE_MINUS_SRC_ALPHA` expect. */
export function premultiply<T extends Image>(image: T): T {
  const result = copyOf(image);
  const { data } = result;
  const peak = peakOf(image);
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3] / peak;
    for (let channel = at; channel < at + 3; channel++) data[channel] = data[channel] * alpha + 0.5;
  }
  return result;
}

/** Gives each clear pixel the colour of the nearest visible one, so that a GPU's filtering finds no dark fringe. */
export function bleed<T extends Image>(image: T): T {
  const result = copyOf(image);
  const { width, data } = result;
  const count = data.length / 4;
  const colored = new Uint8Array(count);
  const queue = new Int32Array(count);
  let queued = 0;
  for (let pixel = 0; pixel < count; pixel++) {
    if (data[pixel * 4 + 3] === 0) continue;
    colored[pixel] = 1;
    queue[queued++] = pixel;
  }
  const spread = (from: number, to: number) => {
    if (colored[to]) return;
    colored[to] = 1;
    queue[queued++] = to;
    for (let channel = 0; channel < 3; channel++) data[to * 4 + channel] = data[from * 4 + channel];
  };
  for (let next = 0; next < queued && queued < count; next++) {
    const pixel = queue[next];
    const x = pixel % width;
    if (x > 0) spread(pixel, pixel - 1);
    if (x < width - 1) spread(pixel, pixel + 1);
    if (pixel >= width) spread(pixel, pixel - width);
    if (pixel + width < count) spread(pixel, pixel + width);
  }
  return result;
}

const lowestPassing = (image: Image, cutoff: number) => Math.ceil(cutoff * peakOf(image));

/** The share of pixels that pass an alpha test. */
export function coverageOf(image: Image, cutoff: number): number {
  const { data } = image;
  const passing = lowestPassing(image, cutoff);
  let passed = 0;
  for (let at = 3; at < data.length; at += 4) if (data[at] >= passing) passed++;
  return passed / (data.length / 4);
}

/** Scales alpha so that `coverage` of the pixels pass the test. Without this, foliage thins out with distance. */
export function withCoverage<T extends Image>(image: T, cutoff: number, coverage: number): T {
  const result = copyOf(image);
  const { data } = result;
  const peak = peakOf(image);
  const passing = lowestPassing(image, cutoff);
  const counts = new Uint32Array(peak + 1);
  for (let at = 3; at < data.length; at += 4) counts[data[at]]++;

  // Pixels above `threshold` pass, and so do `wanted` of those that equal it.
  let wanted = Math.round((coverage * data.length) / 4);
  let threshold = peak;
  while (threshold > 1 && counts[threshold] < wanted) wanted -= counts[threshold--];
  // No pixel may lie between the threshold and the cutoff, in which case nothing needs scaling.
  let next = threshold - 1;
  while (next > 0 && counts[next] === 0) next--;
  if (wanted === counts[threshold] && threshold >= passing && next < passing) return image;

  const scale = passing / threshold;
  const tieShare = wanted / Math.max(1, counts[threshold]);
  let owed = 0.5;
  for (let at = 3; at < data.length; at += 4) {
    let passes = data[at] > threshold;
    if (data[at] === threshold) {
      // Regular patterns leave many equal values. An even share of them passes.
      owed += tieShare;
      passes = owed >= 1;
      if (passes) owed--;
    }
    const scaled = Math.round(data[at] * scale);
    data[at] = passes ? Math.min(peak, Math.max(passing, scaled)) : Math.min(passing - 1, scaled);
  }
  return result;
}
