const LIGHT_STEPS: f32 = 65535;
/** Clear pixels count for a little, so that a clear area keeps the colour that was bled into it. */
const CLEAR_WEIGHT: f32 = 2.55e-5;

// Memory starts with two tables from the caller: linear light, as a float, for each sample, and then the sample for
// each step of linear light.
const SAMPLE_OF_LIGHT: usize = 1024;

/** How many source pixels an output pixel covers along a side. */
function tapsOf(side: i32): i32 {
  return side === 1 ? 1 : 2 + (side & 1);
}

/** The share of the pixel `2 * output + tap` in the output's footprint. Along an odd side, footprints drift. */
function shareOf(side: i32, output: i32, tap: i32): v128 {
  if (side === 1) return f32x4.splat(1);
  if ((side & 1) === 0) return f32x4.splat(tap < 2 ? 0.5 : 0);
  const half = side >> 1;
  return f32x4.splat(<f32>(tap === 0 ? half - output : tap === 1 ? half : output + 1) / <f32>side);
}

function light(sample: u8): f32 {
  return load<f32>((<usize>sample) << 2);
}

/** A colour becomes linear light times alpha, and alpha. Data stays as it is. */
function weigh(at: usize, color: bool): v128 {
  if (!color) return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at))));
  const linear = f32x4(light(load<u8>(at)), light(load<u8>(at, 1)), light(load<u8>(at, 2)), 1);
  return f32x4.mul(linear, f32x4.splat(<f32>load<u8>(at, 3) + CLEAR_WEIGHT));
}

function rounded(values: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.add(values, f32x4.splat(0.5)));
}

function storeColor(at: usize, sum: v128): void {
  const alpha = f32x4.extract_lane(sum, 3);
  const steps = rounded(f32x4.replace_lane(f32x4.mul(sum, f32x4.splat(LIGHT_STEPS / alpha)), 3, alpha));
  store<u8>(at, load<u8>(i32x4.extract_lane(steps, 0), SAMPLE_OF_LIGHT));
  store<u8>(at, load<u8>(i32x4.extract_lane(steps, 1), SAMPLE_OF_LIGHT), 1);
  store<u8>(at, load<u8>(i32x4.extract_lane(steps, 2), SAMPLE_OF_LIGHT), 2);
  store<u8>(at, i32x4.extract_lane(steps, 3), 3);
}

function storeData(at: usize, sum: v128): void {
  const halves = i16x8.narrow_i32x4_s(rounded(sum), rounded(sum));
  v128.store32_lane(at, i8x16.narrow_i16x8_u(halves, halves), 0);
}

/** Averages up to three rows into one row of floats. A column like the last one, as most in a sprite are, is reused. */
function sumRows(input: usize, sums: usize, width: i32, height: i32, y: i32, color: bool): void {
  const stride = (<usize>width) << 2;
  const taps = tapsOf(height);
  const second = taps > 1 ? stride : 0;
  const third = taps > 2 ? 2 * stride : 0;
  const share0 = shareOf(height, y, 0);
  const share1 = taps > 1 ? shareOf(height, y, 1) : f32x4.splat(0);
  const share2 = shareOf(height, y, 2);
  let sum = f32x4.splat(0);
  for (let at = input; at < input + stride; at += 4, sums += 16) {
    if (at === input || differs(at) | differs(at + second) | differs(at + third)) {
      sum = f32x4.add(f32x4.mul(weigh(at, color), share0), f32x4.mul(weigh(at + second, color), share1));
      if (taps > 2) sum = f32x4.add(sum, f32x4.mul(weigh(at + third, color), share2));
    }
    v128.store(sums, sum);
  }
}

function differs(at: usize): u32 {
  return load<u32>(at) ^ load<u32>(at - 4);
}

function narrowRow(sums: usize, output: usize, width: i32, color: bool): void {
  const taps = tapsOf(width);
  for (let x = 0; x < max(1, width >> 1); x++, sums += 32, output += 4) {
    let sum = v128.load(sums);
    if (taps === 2) sum = f32x4.mul(f32x4.add(sum, v128.load(sums, 16)), f32x4.splat(0.5));
    else if (taps === 3) {
      sum = f32x4.add(f32x4.mul(sum, shareOf(width, x, 0)), f32x4.mul(v128.load(sums, 16), shareOf(width, x, 1)));
      sum = f32x4.add(sum, f32x4.mul(v128.load(sums, 32), shareOf(width, x, 2)));
    }
    if (color) storeColor(output, sum);
    else storeData(output, sum);
  }
}

/**
 * Writes the rows from `top` up to `bottom` of the next mip level of an RGBA image of `width` by `height`.
 * `input` starts at the image's row `2 * top`, and `sums` has room for 16 bytes a column.
 */
export function halveRows(
  input: usize,
  output: usize,
  sums: usize,
  width: i32,
  height: i32,
  top: i32,
  bottom: i32,
  color: bool,
): void {
  for (let y = top; y < bottom; y++) {
    sumRows(input, sums, width, height, y, color);
    narrowRow(sums, output, width, color);
    input += (<usize>width) << 3;
    output += (<usize>max(1, width >> 1)) << 2;
  }
}
