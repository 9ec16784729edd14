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

/** A bit for each of the four pixels from `at` that equals `pixel`. */
function equalTo(pixel: v128, at: usize): u32 {
  return i32x4.bitmask(i32x4.eq(v128.load(at), pixel));
}

function halveRow(input: usize, output: usize, width: i32, height: i32, y: i32, color: bool): void {
  const stride = (<usize>width) << 2;
  const rows = tapsOf(height);
  const second = rows > 1 ? stride : 0;
  const third = rows > 2 ? 2 * stride : 0;
  const share0 = shareOf(height, y, 0);
  const share1 = rows > 1 ? shareOf(height, y, 1) : f32x4.splat(0);
  const share2 = shareOf(height, y, 2);
  const columns = tapsOf(width);
  const covered: u32 = (1 << columns) - 1;
  for (let x = 0; x < max(1, width >> 1); x++, input += 8, output += 4) {
    // Most of a sprite is flat.
    const first = v128.load32_splat(input);
    if (
      (equalTo(first, input) & equalTo(first, input + second) & equalTo(first, input + third) & covered) ===
      covered
    ) {
      store<u32>(output, load<u32>(input));
      continue;
    }
    let sum = f32x4.splat(0);
    for (let tap = 0, at = input; tap < columns; tap++, at += 4) {
      let column = f32x4.add(f32x4.mul(weigh(at, color), share0), f32x4.mul(weigh(at + second, color), share1));
      if (rows > 2) column = f32x4.add(column, f32x4.mul(weigh(at + third, color), share2));
      sum = f32x4.add(sum, f32x4.mul(column, columns === 2 ? f32x4.splat(0.5) : shareOf(width, x, tap)));
    }
    if (color) storeColor(output, sum);
    else storeData(output, sum);
  }
}

/**
 * Writes the rows from `top` up to `bottom` of the next mip level of an RGBA image of `width` by `height`.
 * `input` starts at the image's row `2 * top`. Up to 12 bytes are read past its end.
 */
export function halveRows(
  input: usize,
  output: usize,
  width: i32,
  height: i32,
  top: i32,
  bottom: i32,
  color: bool,
): void {
  for (let y = top; y < bottom; y++) {
    halveRow(input, output, width, height, y, color);
    input += (<usize>width) << 3;
    output += (<usize>max(1, width >> 1)) << 2;
  }
}
