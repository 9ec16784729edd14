import { bitsIn, exhausted, expect, peek, read, skip } from './bits';

const SYNC = 0x564342;
const MAX_TABLE_BITS = 10;
const LENGTH_BITS = 6;
const LATTICE = 1;
const LISTED = 2;
/** Entries times dimensions, over all of a stream's books. Real streams have a few hundred thousand. */
const MAX_VALUES: i64 = 1 << 24;

function readLengths(entries: i32): StaticArray<u8> {
  const lengths = new StaticArray<u8>(entries);
  const isOrdered = read(1);
  if (isOrdered) {
    for (let entry = 0, length = read(5) + 1; entry < entries; length++) {
      const runEnd = entry + read(bitsIn(entries - entry));
      expect(runEnd <= entries && length <= 32);
      while (entry < runEnd) lengths[entry++] = <u8>length;
    }
  } else {
    const isSparse = read(1);
    for (let entry = 0; entry < entries; entry++) if (!isSparse || read(1)) lengths[entry] = <u8>(read(5) + 1);
  }
  return lengths;
}

/** Gives each entry the leftmost free leaf of its length. A codeword's first branch is its lowest bit. */
function assignCodewords(lengths: StaticArray<u8>): StaticArray<u32> {
  const codewords = new StaticArray<u32>(lengths.length);
  // At most one node is free at each depth. To begin with it is the root.
  const freeNodes = new StaticArray<u32>(33);
  let freeDepths: u64 = 1;
  let used = 0;
  for (let entry = 0; entry < lengths.length; entry++) {
    const length = <i32>lengths[entry];
    if (length === 0) continue;
    const candidates = freeDepths & (((<u64>2) << length) - 1);
    expect(candidates !== 0);
    const depth = 63 - <i32>clz(candidates);
    const codeword = freeNodes[depth];
    freeDepths ^= (<u64>1) << depth;
    for (let below = depth + 1; below <= length; below++) {
      freeNodes[below] = codeword | (1 << (below - 1));
      freeDepths |= (<u64>1) << below;
    }
    codewords[entry] = codeword;
    used++;
  }
  expect(freeDepths === 0 || used <= 1);
  return codewords;
}

function readFloat(): f32 {
  const packed = read(32);
  const magnitude = NativeMath.scalbn(<f64>(packed & 0x1fffff), ((packed >> 21) & 0x3ff) - 788);
  return <f32>(packed < 0 ? -magnitude : magnitude);
}

/** The side of the largest cube of so many dimensions that has no more points than there are entries. */
function latticeSide(entries: i32, dimensions: i32): i32 {
  return <i32>Math.floor((<f64>entries + 0.5) ** (1 / <f64>dimensions));
}

/** A Huffman code whose entries may stand for vectors. */
export class Codebook {
  dimensions: i32 = 0;
  entries: i32 = 0;
  /** `dimensions` floats for each entry, or 0 if the entries are plain numbers. */
  vectors: usize = 0;
  private tableBits: i32 = 0;
  /**
   * A table indexed by the next `tableBits` bits, then pairs of branches for longer codewords.
   * A positive slot holds an entry and its length; a negative one, where its pair of branches is.
   */
  private slots: StaticArray<i32> = new StaticArray<i32>(0);

  /** `valuesBefore` counts the values of the stream's earlier books. */
  constructor(valuesBefore: i32) {
    expect(read(24) === SYNC);
    this.dimensions = read(16);
    this.entries = read(24);
    expect(this.dimensions > 0 && <i64>this.entries * this.dimensions + valuesBefore <= MAX_VALUES);
    const lengths = readLengths(this.entries);
    this.buildSlots(lengths);
    const lookup = read(4);
    expect(lookup <= LISTED);
    if (lookup !== 0) this.readVectors(lookup === LATTICE, lengths);
  }

  private buildSlots(lengths: StaticArray<u8>): void {
    const codewords = assignCodewords(lengths);
    let longest = 0;
    let used = 0;
    for (let entry = 0; entry < lengths.length; entry++) {
      longest = max(longest, <i32>lengths[entry]);
      used += <i32>(lengths[entry] > 0);
    }
    // A lone entry is meant whatever the bits say.
    const tableBits = used > 1 ? min(longest, MAX_TABLE_BITS) : 0;
    const tableSize = 1 << tableBits;
    const slots = new StaticArray<i32>(tableSize + 2 * used);
    let nextPair = tableSize;
    for (let entry = 0; entry < lengths.length; entry++) {
      const length = <i32>lengths[entry];
      if (length === 0) continue;
      const codeword = codewords[entry];
      const leaf = (entry << LENGTH_BITS) | length;
      let slot = <i32>codeword & (tableSize - 1);
      if (length <= tableBits) {
        for (; slot < tableSize; slot += 1 << length) slots[slot] = leaf;
        continue;
      }
      for (let depth = tableBits; used > 1 && depth < length; depth++) {
        if (slots[slot] === 0) {
          slots[slot] = -nextPair;
          nextPair += 2;
        }
        slot = ((codeword >> depth) & 1) - slots[slot];
      }
      slots[slot] = leaf;
    }
    this.tableBits = tableBits;
    this.slots = slots;
  }

  private readVectors(isLattice: bool, lengths: StaticArray<u8>): void {
    const dimensions = this.dimensions;
    const minimum = readFloat();
    const step = readFloat();
    const bits = read(4) + 1;
    const isCumulative = read(1);
    const count = isLattice ? latticeSide(this.entries, dimensions) : this.entries * dimensions;
    const levels = new StaticArray<f32>(count);
    for (let index = 0; index < count; index++) levels[index] = <f32>read(bits) * step + minimum;
    const vectors = new StaticArray<f32>(this.entries * dimensions);
    for (let entry = 0; entry < this.entries; entry++) {
      if (lengths[entry] === 0) continue;
      let previous: f32 = 0;
      for (let at = entry * dimensions, digits = entry; at < (entry + 1) * dimensions; at++, digits /= count) {
        vectors[at] = levels[isLattice ? digits % count : at] + previous;
        if (isCumulative) previous = vectors[at];
      }
    }
    this.vectors = changetype<usize>(vectors);
  }

  /** The packet's next entry, or -1 at its end. */
  @inline
  next(): i32 {
    let bits = peek();
    let slot = this.slots[<i32>bits & ((1 << this.tableBits) - 1)];
    for (bits >>= this.tableBits; slot < 0; bits >>= 1) slot = this.slots[(<i32>bits & 1) - slot];
    skip(slot & ((1 << LENGTH_BITS) - 1));
    return slot === 0 || exhausted() ? -1 : slot >> LENGTH_BITS;
  }
}
