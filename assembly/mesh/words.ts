export function word(array: usize, index: u32): u32 {
  return load<u32>(array + ((<usize>index) << 2));
}

export function setWord(array: usize, index: u32, value: u32): void {
  store<u32>(array + ((<usize>index) << 2), value);
}

export function float(array: usize, index: u32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}

/** Of unsigned integers of `size` bytes. It reads a whole word. */
export function indexAt(indices: usize, size: u32, i: u32): u32 {
  return load<u32>(indices + i * size) & (u32.MAX_VALUE >> (32 - size * 8));
}

function mix(hash: u64, value: u64): u64 {
  const product = (hash ^ value) * 0x2545f4914f6cdd1d;
  return product ^ (product >> 32);
}

/** For hash tables. It has 30 bits, which JavaScript holds as a small integer. */
export function hashBytes(from: usize, length: u32): u32 {
  let hash: u64 = length;
  for (; length >= 8; length -= 8, from += 8) hash = mix(hash, load<u64>(from));
  return <u32>mix(hash, load<u64>(from) & (((<u64>1) << (length << 3)) - 1)) >> 2;
}
