import { LINES } from './bands';
import { BitReader } from './bit-reader';
import { Granule } from './granule';
import { ESCAPE, ESCAPE_BITS, lengthOf } from './huffman';
import { PAIR_CODES, QUAD_CODES, TABLE_NUMBERS, TABLE_SIDES } from './standard';

const TABLE_BITS = 8;
/**
 * A tree starts as a table indexed by the next bits, followed by pairs of branches for longer codewords.
 * A positive slot holds a symbol under its length; a negative one, where its pair of branches is.
 */
const TREE_BYTES = ((1 << TABLE_BITS) + 2 * 256) * 2;
const trees = memory.data(16 * TREE_BYTES);
const QUAD_TREE = trees + 15 * TREE_BYTES;
/** By table number. Tables 0, 4 and 14 have none: all their values are zero. */
const treeOf = changetype<StaticArray<usize>>(memory.data(32 * 4));

function plantTree(tree: usize, codes: StaticArray<i32>, first: i32, side: i32): void {
  const slots = changetype<StaticArray<i16>>(tree);
  let nextPair = 1 << TABLE_BITS;
  for (let index = 0; index < side * side; index++) {
    const length = lengthOf(codes[first + index]);
    const codeword = (<u32>codes[first + index]) << (32 - length);
    let slot = <i32>(codeword >> (32 - TABLE_BITS));
    for (let depth = TABLE_BITS; depth < length; depth++) {
      if (slots[slot] === 0) {
        slots[slot] = <i16>-nextPair;
        nextPair += 2;
      }
      slot = <i32>((codeword << depth) >> 31) - slots[slot];
    }
    const leaf = (length << 8) | ((index / side) << 4) | (index % side);
    for (let copy = 0; copy < 1 << max(0, TABLE_BITS - length); copy++) slots[slot + copy] = <i16>leaf;
  }
}

function plantTrees(): void {
  for (let index = 0, first = 0; index < TABLE_NUMBERS.length; index++) {
    const table = TABLE_NUMBERS[index];
    plantTree(trees + index * TREE_BYTES, PAIR_CODES, first, TABLE_SIDES[index]);
    for (let same = 0; same < (table >= 16 ? 8 : 1); same++) treeOf[table + same] = trees + index * TREE_BYTES;
    first += TABLE_SIDES[index] * TABLE_SIDES[index];
  }
  plantTree(QUAD_TREE, QUAD_CODES, 0, 4);
}
plantTrees();

/** Two values, of four bits each. */
function readSymbol(reader: BitReader, tree: usize): i32 {
  const slots = changetype<StaticArray<i16>>(tree);
  let bits = reader.peek();
  let slot = <i32>slots[bits >> (32 - TABLE_BITS)];
  for (bits <<= TABLE_BITS; slot < 0; bits <<= 1) slot = slots[<i32>(bits >> 31) - slot];
  reader.position += slot >> 8;
  return slot & 255;
}

function readSigned(reader: BitReader, size: i32, escapeBits: i32): i32 {
  if (size === ESCAPE) size += reader.read(escapeBits);
  const sign = -reader.read(<i32>(size > 0));
  return (size ^ sign) - sign;
}

/** Reads the granule's values, with their signs, up to the position `end`. False if the pairs run past it. */
export function readValues(reader: BitReader, granule: Granule, end: u32): bool {
  const values = granule.values;
  memory.fill(changetype<usize>(values), 0, LINES * 4);
  let line = 0;
  for (let region = 0; region < 3; region++) {
    const table = granule.tables[region];
    const escapeBits = table >= 16 ? <i32>ESCAPE_BITS[table - 16] : 0;
    const endBand = region === 0 ? granule.secondRegion : region === 1 ? granule.thirdRegion : granule.bands.count;
    const regionEnd = min(granule.bands.edges[endBand], granule.pairsEnd);
    for (; treeOf[table] && line < regionEnd && reader.position <= end; line += 2) {
      const pair = readSymbol(reader, treeOf[table]);
      values[line] = readSigned(reader, pair >> 4, escapeBits);
      values[line + 1] = readSigned(reader, pair & 15, escapeBits);
    }
    line = regionEnd;
  }
  if (reader.position > end) return false;
  for (; line < LINES && reader.position < end; line += 4) {
    const halves = granule.hasPlainQuads ? 0 : readSymbol(reader, QUAD_TREE);
    const quad = granule.hasPlainQuads ? 15 - reader.read(4) : ((halves >> 4) << 2) | (halves & 3);
    // Some encoders pad a granule with bits that start one more codeword.
    if (reader.position + popcnt(quad) > end) break;
    for (let at = 0; at < 4; at++) values[line + at] = readSigned(reader, (quad >> (3 - at)) & 1, 0);
  }
  return true;
}
