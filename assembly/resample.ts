/**
 * Polyphase filtering of 32-bit floats. Output sample `n` lies at input position `(remainder + n * down) / up`.
 * `filters` holds `phases` rows of `taps` weights, and `taps` is a multiple of 8.
 */
export function convolve(
  input: usize,
  output: usize,
  count: i32,
  filters: usize,
  phases: i32,
  taps: i32,
  up: i32,
  down: i32,
  remainder: i32,
): void {
  const rowBytes = (<usize>taps) << 2;
  const wholeStep = (<usize>(down / up)) << 2;
  const partStep = down % up;
  for (let index = 0; index < count; index++) {
    const phase = phases === up ? remainder : <i32>((<i64>remainder * phases) / up);
    const filter = filters + <usize>phase * rowBytes;
    let even = f32x4.splat(0);
    let odd = f32x4.splat(0);
    for (let at: usize = 0; at < rowBytes; at += 32) {
      even = f32x4.add(even, f32x4.mul(v128.load(input + at), v128.load(filter + at)));
      odd = f32x4.add(odd, f32x4.mul(v128.load(input + at, 16), v128.load(filter + at, 16)));
    }
    const sums = f32x4.add(even, odd);
    const low = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
    store<f32>(output + ((<usize>index) << 2), low + f32x4.extract_lane(sums, 2) + f32x4.extract_lane(sums, 3));
    input += wholeStep;
    remainder += partStep;
    if (remainder >= up) {
      remainder -= up;
      input += 4;
    }
  }
}
