// PNG's rows: each is a filter byte, and then its pixels' samples less what that filter predicts.

const NONE: u8 = 0;
const SUB: u8 = 1;
const UP: u8 = 2;
const AVERAGE: u8 = 3;
const PAETH: u8 = 4;

function distance(a: v128, b: v128): v128 {
  return i8x16.sub(i8x16.max_u(a, b), i8x16.min_u(a, b));
}

/** Of the three neighbours, the one nearest to `left + up - corner`. */
function predict(left: v128, up: v128, corner: v128): v128 {
  const toLeft = distance(up, corner);
  const toUp = distance(left, corner);
  // With both on one side of the corner, its distance is their sum. That never wins, so 255 serves.
  const oneSided = i8x16.eq(i8x16.ge_u(up, corner), i8x16.ge_u(left, corner));
  const toCorner = v128.or(distance(toLeft, toUp), oneSided);
  const upOrCorner = v128.bitselect(up, corner, i8x16.le_u(toUp, toCorner));
  return v128.bitselect(left, upOrCorner, i8x16.le_u(toLeft, i8x16.min_u(toUp, toCorner)));
}

/**
 * Applies PNG's Paeth filter to `count` rows of `stride` bytes, each starting with its filter byte.
 * The row before `input` is read too, and up to 15 bytes past the end of both `input` and `output` are touched.
 */
export function filterRows(input: usize, output: usize, count: i32, stride: usize, pixelBytes: usize): void {
  for (let row = 0; row < count; row++) {
    const above = input - stride;
    store<u8>(output, PAETH);
    for (let at: usize = 1; at <= pixelBytes; at++) store<u8>(output + at, load<u8>(input + at) - load<u8>(above + at));
    for (let at = pixelBytes + 1; at < stride; at += 16) {
      const left = v128.load(input + at - pixelBytes);
      const prediction = predict(left, v128.load(above + at), v128.load(above + at - pixelBytes));
      v128.store(output + at, i8x16.sub(v128.load(input + at), prediction));
    }
    input += stride;
    output += stride;
  }
}

function packSamples(input: usize, output: usize, width: u32, channels: u32, sampleBytes: u32): void {
  const step = channels === 2 ? 3 * sampleBytes : sampleBytes;
  for (const end = input + width * 4 * sampleBytes; input < end; input += 4 * sampleBytes) {
    for (let channel: u32 = 0; channel < channels; channel++) {
      if (sampleBytes === 2) store<u8>(output++, load<u8>(input + channel * step, 1));
      store<u8>(output++, load<u8>(input + channel * step));
    }
  }
}

/** Writes RGBA pixels as unfiltered rows of fewer channels, or of all four. RGB touches 15 bytes past the end. */
export function packRows(input: usize, output: usize, width: u32, count: u32, channels: u32, sampleBytes: u32): void {
  for (let row: u32 = 0; row < count; row++, input += width * 4 * sampleBytes) {
    store<u8>(output++, NONE);
    if (sampleBytes === 2 || channels < 3) packSamples(input, output, width, channels, sampleBytes);
    else if (channels === 4) memory.copy(output, input, width * 4);
    else {
      const withoutAlpha = i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
      for (let x: u32 = 0; x < width; x += 4) {
        v128.store(output + x * 3, i8x16.swizzle(v128.load(input + x * 4), withoutAlpha));
      }
    }
    output += width * channels * sampleBytes;
  }
}

/** Undoes a filter that looks to the left, for four pixels. `left` and `corner` have their pixel in every lane. */
function restoreFour(filter: u8, stored: v128, left: v128, above: v128, corner: v128): v128 {
  const zeros = i32x4.splat(0);
  if (filter === SUB) {
    const pairs = i8x16.add(stored, v128.shuffle<u32>(zeros, stored, 3, 4, 5, 6));
    return i8x16.add(i8x16.add(pairs, v128.shuffle<u32>(zeros, pairs, 2, 3, 4, 5)), left);
  }
  // Paeth predicts the pixel above for as long as the row repeats the one above it, as flat art mostly does.
  if (filter === PAETH && !v128.any_true(v128.or(stored, v128.xor(left, corner)))) return above;
  const corners = v128.shuffle<u32>(corner, above, 3, 4, 5, 6);
  let pixels = zeros;
  // Each round gets one more pixel right.
  for (let round = 0; round < 4; round++) {
    const lefts = v128.shuffle<u32>(left, pixels, 3, 4, 5, 6);
    const prediction =
      filter === AVERAGE
        ? i8x16.sub(i8x16.avgr_u(lefts, above), v128.and(v128.xor(lefts, above), i8x16.splat(1)))
        : predict(lefts, above, corners);
    pixels = i8x16.add(stored, prediction);
  }
  return pixels;
}

/**
 * Turns rows of 8-bit RGB or RGBA into RGBA pixels, unless one has an unknown filter.
 * It needs a row of memory before `output`, and touches 15 bytes past the end of both.
 */
export function unfilterRows(input: usize, output: usize, width: u32, height: u32, channels: u32): bool {
  const stride = width * 4;
  const spread =
    channels === 3
      ? i8x16(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1)
      : i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const opaque = i32x4.splat(channels === 3 ? 0xff000000 : 0);
  memory.fill(output - stride, 0, stride);
  for (let row: u32 = 0; row < height; row++, input += width * channels, output += stride) {
    const filter = load<u8>(input++);
    if (filter > PAETH) return false;
    let left = i32x4.splat(0);
    let corner = left;
    for (let x: u32 = 0; x < width; x += 4) {
      const above = v128.load(output + x * 4 - stride);
      let pixels = i8x16.swizzle(v128.load(input + x * channels), spread);
      if (filter === UP) pixels = i8x16.add(pixels, above);
      else if (filter !== NONE) pixels = restoreFour(filter, pixels, left, above, corner);
      pixels = v128.or(pixels, opaque);
      v128.store(output + x * 4, pixels);
      left = v128.shuffle<u32>(pixels, pixels, 3, 3, 3, 3);
      corner = v128.shuffle<u32>(above, above, 3, 3, 3, 3);
    }
  }
  return true;
}
