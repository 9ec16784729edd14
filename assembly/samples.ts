// The loops that every sample passes through. A build is over before a JavaScript engine has optimised them.

/** Adds `count` floats, times `weight`, to as many at `target`. It may go on to a multiple of 4. */
export function addScaled(target: usize, source: usize, count: i32, weight: f32): void {
  const weights = f32x4.splat(weight);
  for (let at: usize = 0; at < (<usize>count) << 2; at += 16) {
    v128.store(target + at, f32x4.add(v128.load(target + at), f32x4.mul(v128.load(source + at), weights)));
  }
}

/** The modified Bessel function of order 0, given the square of its argument. */
function besselOfSquare(square: f64): f64 {
  let sum: f64 = 1;
  for (let k: f64 = 1, term: f64 = 1; term > 1e-8 * sum; k++) {
    term *= square / (4 * k * k);
    sum += term;
  }
  return sum;
}

/**
 * A sinc under a Kaiser window, as `taps` floats, with its middle `offset` after tap `taps / 2 - 1`.
 * `cutoff` is a fraction of the Nyquist frequency.
 */
export function designFilter(target: usize, taps: i32, offset: f64, cutoff: f64, beta: f64): void {
  const scale = cutoff / besselOfSquare(beta * beta);
  for (let tap = 0; tap < taps; tap++) {
    const distance = <f64>(tap - (taps / 2 - 1)) - offset;
    const angle = Math.PI * distance * cutoff;
    const reach = (distance * 2) / taps;
    const window = besselOfSquare(beta * beta * (1 - reach * reach));
    store<f32>(target + (tap << 2), <f32>((angle === 0 ? 1 : Math.sin(angle) / angle) * window * scale));
  }
}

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
