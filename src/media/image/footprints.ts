export interface Footprints {
  count: number;
  first: Int32Array;
  weights: Float64Array;
}

/**
 * For each output pixel along one axis, `count` weights of the source pixels from `first` on.
 * Each is a share of the output pixel's footprint, which is never under one source pixel wide:
 * that is an area average when shrinking, and linear interpolation when enlarging.
 */
export function footprints(from: number, to: number): Footprints {
  const ratio = from / to;
  const radius = Math.max(ratio, 1) / 2;
  const count = Math.min(from, Math.ceil(2 * radius) + 1);
  const first = new Int32Array(to);
  const weights = new Float64Array(to * count);
  for (let output = 0; output < to; output++) {
    const start = Math.max(0, (output + 0.5) * ratio - radius);
    const end = Math.min(from, (output + 0.5) * ratio + radius);
    first[output] = Math.min(Math.floor(start), from - count);
    for (let tap = 0, source = first[output]; tap < count; tap++, source++) {
      weights[output * count + tap] = Math.max(0, Math.min(end, source + 1) - Math.max(start, source)) / (end - start);
    }
  }
  return { count, first, weights };
}
