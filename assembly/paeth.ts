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
