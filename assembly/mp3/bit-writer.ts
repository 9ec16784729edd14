/** Writes values from their most significant bit. */
export class BitWriter {
  private at: usize = 0;
  private pending: u64 = 0;
  private count: i32 = 0;

  start(address: usize): void {
    this.at = address;
    this.count = 0;
  }

  /** Up to 32 bits. The last byte is always left padded with zeros, and the eight after it are overwritten. */
  @inline
  write(value: i32, bits: i32): void {
    const count = this.count + bits;
    this.pending = (this.pending << bits) | <u64>(<u32>value);
    store<u64>(this.at, bswap<u64>((this.pending << (63 - count)) << 1));
    this.at += count >> 3;
    this.count = count & 7;
  }
}
