// BC7's 64 ways to divide a block in two.

/** Bit `n` is set if pixel `n` is in the second subset. */
// biome-ignore format: a table
const MASKS = memory.data<u16>([
  0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000,
  0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c,
  0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660,
  0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22,
], 16);

/** The second subset's anchor: the pixel whose index is stored without its top bit. The first subset's is pixel 0. */
// biome-ignore format: a table
const ANCHORS = memory.data<u8>([
  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
  15,  2,  8,  2,  2,  8,  8, 15,  2,  8,  2,  2,  8,  8,  2,  2,
  15, 15,  6,  8,  2,  8, 15, 15,  2,  8,  2,  2,  2, 15, 15,  6,
   6,  2,  6,  8, 15, 15,  2,  2, 15, 15, 15, 15, 15,  2,  2, 15,
]);

export function maskOf(partition: i32): i32 {
  return load<u16>(MASKS + partition * 2);
}

export function anchorOf(partition: i32): i32 {
  return load<u8>(ANCHORS + partition);
}

/** The partition that puts the fewest pixels on the wrong side of a wanted division, either way round. */
export function nearestPartition(wanted: i32): i32 {
  // Eight candidates at a time. Each score has its partition in its low bits, so the least score names it.
  let partitions = i16x8(0, 1, 2, 3, 4, 5, 6, 7);
  let best = i16x8.splat(i16.MAX_VALUE);
  for (let at = 0; at < 128; at += 16) {
    const different = v128.xor(v128.load(MASKS + at), i16x8.splat(i16(wanted)));
    const count = i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(different));
    const wrong = i16x8.min_s(count, i16x8.sub(i16x8.splat(16), count));
    best = i16x8.min_s(best, v128.or(i16x8.shl(wrong, 6), partitions));
    partitions = i16x8.add(partitions, i16x8.splat(8));
  }
  best = i16x8.min_s(best, v128.shuffle<i32>(best, best, 2, 3, 0, 1));
  best = i16x8.min_s(best, v128.shuffle<i32>(best, best, 1, 0, 3, 2));
  return min(i16x8.extract_lane_u(best, 0), i16x8.extract_lane_u(best, 1)) & 63;
}
