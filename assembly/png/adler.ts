const MODULUS: u64 = 65521;
/** The sums of this many bytes still fit their lanes. */
const RUN: usize = 4096;

function total(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}

export function adler32(at: usize, end: usize): u32 {
  let low: u64 = 1;
  let high: u64 = 0;
  while (end - at >= 16) {
    const length = min(RUN, (end - at) & ~15);
    let sums = i32x4.splat(0);
    let sumsBefore = sums;
    let weighted = sums;
    for (const stop = at + length; at < stop; at += 16) {
      const first = v128.load8x8_u(at);
      const second = v128.load8x8_u(at, 8);
      sumsBefore = i32x4.add(sumsBefore, sums);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(i16x8.add(first, second), i16x8.splat(1)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(first, i16x8(16, 15, 14, 13, 12, 11, 10, 9)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(second, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
    }
    high = (high + low * length + 16 * total(sumsBefore) + total(weighted)) % MODULUS;
    low = (low + total(sums)) % MODULUS;
  }
  for (; at < end; at++) {
    low += load<u8>(at);
    high += low;
  }
  return <u32>(((high % MODULUS) << 16) | (low % MODULUS));
}
