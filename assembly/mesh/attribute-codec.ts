// The ATTRIBUTES mode of EXT_meshopt_compression.

const BLOCK_BYTES: u32 = 8192;
const MOST_IN_BLOCK: u32 = 256;
const TAIL_BYTES: u32 = 32;

/** One byte of each element of a block, after that of the element before. */
const PLANE = memory.data(MOST_IN_BLOCK + 32, 16);

/** Joins each two bytes into one, the first in the higher bits. The result is in the lower half. */
function joinPairs(bytes: v128, bits: i32): v128 {
  const joined = v128.and(v128.or(i16x8.shl(bytes, bits), i16x8.shr_u(bytes, 8)), i16x8.splat(0xff));
  return i8x16.narrow_i16x8_u(joined, joined);
}

/** Writes one byte of each of `count` elements, as differences in groups of 16. Returns the end. */
export function packPlane(before: usize, from: usize, stride: u32, count: u32, to: usize): usize {
  store<u8>(PLANE, load<u8>(before));
  for (let i: u32 = 1; i <= count; i++, from += stride) store<u8>(PLANE + i, load<u8>(from));
  v128.store(PLANE + count + 1, v128.load8_splat(PLANE + count));

  const modes = to;
  store<u32>(modes, 0);
  to += (count + 63) >> 6;
  for (let group: u32 = 0; group * 16 < count; group++) {
    const difference = i8x16.sub(v128.load(PLANE + group * 16, 1), v128.load(PLANE + group * 16));
    const values = v128.xor(i8x16.add(difference, difference), i8x16.lt_s(difference, i8x16.splat(0)));
    if (!v128.any_true(values)) continue;
    // A value that does not fit its two or four bits sets them all, and follows as a whole byte.
    const overTwo = i8x16.bitmask(i8x16.ge_u(values, i8x16.splat(3)));
    const overFour = i8x16.bitmask(i8x16.ge_u(values, i8x16.splat(15)));
    const sizeInTwo = 4 + popcnt(overTwo);
    const sizeInFour = 8 + popcnt(overFour);
    const mode = min(sizeInTwo, sizeInFour) >= 16 ? 3 : sizeInTwo <= sizeInFour ? 1 : 2;
    store<u8>(modes + (group >> 2), load<u8>(modes + (group >> 2)) | <u8>(mode << ((group & 3) * 2)));

    if (mode === 1) v128.store(to, joinPairs(joinPairs(i8x16.min_u(values, i8x16.splat(3)), 2), 4));
    else v128.store(to, mode === 2 ? joinPairs(i8x16.min_u(values, i8x16.splat(15)), 4) : values);
    to += 2 << mode;
    if (mode === 3) continue;
    // This group's first 16 bytes of the plane are not read again.
    v128.store(PLANE + group * 16, values);
    for (let over = mode === 1 ? overTwo : overFour; over !== 0; over &= over - 1) {
      store<u8>(to++, load<u8>(PLANE + group * 16 + ctz(over)));
    }
  }
  return to;
}

/** Compresses `count` elements, and returns how many bytes that made. It may write 16 bytes further. */
export function packAttributes(from: usize, count: u32, stride: u32, start: usize): u32 {
  const blockSize = min((BLOCK_BYTES / stride) & ~15, MOST_IN_BLOCK);
  let to = start;
  store<u8>(to++, 0xa0);
  for (let first: u32 = 0; first < count; first += blockSize) {
    const block = from + first * stride;
    const before = first === 0 ? block : block - stride;
    const size = min(blockSize, count - first);
    for (let byte: u32 = 0; byte < stride; byte++) to = packPlane(before + byte, block + byte, stride, size, to);
  }
  const end = to + max(stride, TAIL_BYTES);
  memory.fill(to, 0, end - to);
  if (count > 0) memory.copy(end - stride, from, stride);
  return <u32>(end - start);
}
