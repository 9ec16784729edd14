/** Reads values from their most significant bit. It touches up to eight bytes beyond its position. */
export class BitReader {
  /** In bits from the start of memory. */
  position: u32 = 0;

  /** The next 32 bits. */
  peek(): u32 {
    return <u32>((bswap<u64>(load<u64>(this.position >> 3)) << (this.position & 7)) >> 32);
  }

  read(bits: i32): i32 {
    const value = <i32>(((<u64>this.peek()) << bits) >> 32);
    this.position += bits;
    return value;
  }
}
