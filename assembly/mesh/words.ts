export function word(array: usize, index: u32): u32 {
  return load<u32>(array + ((<usize>index) << 2));
}

export function setWord(array: usize, index: u32, value: u32): void {
  store<u32>(array + ((<usize>index) << 2), value);
}

export function float(array: usize, index: u32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}
