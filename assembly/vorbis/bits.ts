// The packet being read. Vorbis packs each value from its least significant bit.

/** Reading a value touches up to this many bytes after the packet. They never affect the result. */
const SLACK = 16;

let packet: usize = 0;
let position: u32 = 0;
let end: u32 = 0;

export function allocatePacket(size: u32): usize {
  packet = heap.alloc(size + SLACK);
  return packet;
}

export function openPacket(size: u32): void {
  position = 0;
  end = size << 3;
}

/** Whether some read has gone past the end. An encoder may cut an audio packet short on purpose. */
export function exhausted(): bool {
  return position > end;
}

export function peek(): u64 {
  return load<u64>(packet + (position >> 3)) >> (position & 7);
}

export function skip(count: u32): void {
  position = min(position + count, end + 1);
}

/** Up to 32 bits, or 0 past the end. */
export function read(count: i32): i32 {
  const value = <i32>(peek() & (((<u64>1) << count) - 1));
  skip(count);
  return exhausted() ? 0 : value;
}

export function bitsIn(value: i32): i32 {
  return 32 - clz(value);
}

/** Traps on a damaged stream. Arrays are not checked, so every index that the stream gives passes through here. */
export function expect(condition: bool): void {
  if (!condition) unreachable();
}

export function readIndex(count: i32, limit: i32): i32 {
  const index = read(count);
  expect(index < limit);
  return index;
}
