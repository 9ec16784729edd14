// Huffman coding of quantised values. The fifteen tables for pairs are tried together, as the lanes of two vectors.
import { Block, LINES, MAX_BANDS } from './bands';
import { BitWriter } from './bit-writer';
import { addressOf, Granule } from './granule';
import { PAIR_CODES, QUAD_CODES, TABLE_NUMBERS, TABLE_SIDES } from './standard';

const LANES = 15;
const ROW = 32;
/** A value of this or more is coded as this, followed by the rest in plain bits. */
export const ESCAPE = 15;
/** How many plain bits tables 16 to 31 have. */
export const ESCAPE_BITS: StaticArray<u8> = [1, 2, 3, 4, 6, 8, 10, 13, 4, 5, 6, 7, 8, 9, 11, 13];
const CHOICE_BITS = 5;
/** At 24 kHz, some decoders put this band edge at line 330. */
const DISPUTED_EDGE = 332;

/** For each pair, its bits in each table, signs included. The sixteenth lane counts its escapes. */
const pairCosts = memory.data(256 * ROW, 16);
/** For each largest value, the lanes of the tables that cannot hold it. */
const unfit = memory.data(17 * ROW, 16);
/** The sums of `pairCosts` up to each band. */
const totals = memory.data((MAX_BANDS + 1) * ROW, 16);
const largestIn = changetype<StaticArray<i32>>(memory.data(MAX_BANDS * 4));
const firstCodes = changetype<StaticArray<i32>>(memory.data(32 * 4));
const sides = changetype<StaticArray<i32>>(memory.data(32 * 4));

export function lengthOf(code: i32): i32 {
  return 31 - clz(code);
}

function fillTables(): void {
  for (let lane = 0, first = 0; lane < LANES; lane++) {
    const side = TABLE_SIDES[lane];
    for (let table = TABLE_NUMBERS[lane]; table < 32; table++) {
      firstCodes[table] = first;
      sides[table] = side;
    }
    for (let at = 0; at < side * side; at++) {
      const x = at / side;
      const y = at % side;
      const row = pairCosts + (x * 16 + y) * ROW;
      store<u16>(row + lane * 2, lengthOf(PAIR_CODES[first++]) + <i32>(x > 0) + <i32>(y > 0));
      store<u16>(row + LANES * 2, <i32>(x === ESCAPE) + <i32>(y === ESCAPE));
    }
    for (let largest = side; largest <= 16; largest++) store<i16>(unfit + largest * ROW + lane * 2, -1);
  }
}
fillTables();

/** The first of the eight tables from `first` whose plain bits can hold `largest`. */
function escapeTable(first: i32, largest: i32): i32 {
  const needed = 32 - clz(max(0, largest - ESCAPE));
  while (<i32>ESCAPE_BITS[first - 16] < needed) first++;
  return first;
}

/** The cheapest table for the bands from `first` up to `end`, with its cost in the bits above. */
function bestTable(first: i32, end: i32, largest: i32): i32 {
  if (largest === 0) return 0;
  const from = totals + first * ROW;
  const to = totals + end * ROW;
  const high = i16x8.sub(v128.load(to, 16), v128.load(from, 16));
  const escapes = <i32>i16x8.extract_lane_u(high, 7);
  if (escapes > 0) {
    const narrow = escapeTable(16, largest);
    const wide = escapeTable(24, largest);
    const narrowBits = <i32>i16x8.extract_lane_u(high, 5) + escapes * <i32>ESCAPE_BITS[narrow - 16];
    const wideBits = <i32>i16x8.extract_lane_u(high, 6) + escapes * <i32>ESCAPE_BITS[wide - 16];
    const best = min((narrowBits << CHOICE_BITS) | narrow, (wideBits << CHOICE_BITS) | wide);
    if (largest > ESCAPE) return best;
  }
  // With escapes, only the tables that have none are left to try.
  const closed = escapes > 0 ? i16x8(0, 0, 0, 0, 0, -1, -1, -1) : i16x8(0, 0, 0, 0, 0, 0, 0, -1);
  const lowCosts = v128.or(i16x8.sub(v128.load(to), v128.load(from)), v128.load(unfit + largest * ROW));
  const highCosts = v128.or(v128.or(high, closed), v128.load(unfit + largest * ROW, 16));
  let least = i16x8.min_u(lowCosts, highCosts);
  least = i16x8.min_u(least, v128.shuffle<u32>(least, least, 2, 3, 0, 1));
  least = i16x8.min_u(least, v128.shuffle<u32>(least, least, 1, 0, 3, 2));
  least = i16x8.min_u(least, v128.shuffle<u16>(least, least, 1, 0, 3, 2, 5, 4, 7, 6));
  const lane = ctz(i16x8.bitmask(i16x8.eq(lowCosts, least)) | (i16x8.bitmask(i16x8.eq(highCosts, least)) << 8));
  return ((<i32>i16x8.extract_lane_u(least, 0)) << CHOICE_BITS) | TABLE_NUMBERS[lane];
}

function bestForRegion(first: i32, end: i32): i32 {
  let largest = 0;
  for (let band = first; band < end; band++) largest = max(largest, largestIn[band]);
  return bestTable(first, end, largest);
}

function quadAt(values: StaticArray<i32>, line: i32): i32 {
  return (values[line] << 3) | (values[line + 1] << 2) | (values[line + 2] << 1) | values[line + 3];
}

/** Finds where the pairs and the fours end, and returns the bits of the fours. */
function countQuads(granule: Granule): i32 {
  const values = granule.values;
  let line = LINES;
  while (line >= 4 && !v128.any_true(v128.load(addressOf(values, line - 4)))) line -= 4;
  if (line > 0 && (values[line - 1] | values[line - 2]) === 0) line -= 2;
  granule.quadsEnd = line;
  let coded = 0;
  let signs = 0;
  for (; line >= 4 && i32x4.all_true(i32x4.le_s(v128.load(addressOf(values, line - 4)), i32x4.splat(1))); line -= 4) {
    const quad = quadAt(values, line - 4);
    coded += lengthOf(QUAD_CODES[quad]);
    signs += popcnt(quad);
  }
  granule.pairsEnd = line;
  granule.hasPlainQuads = granule.quadsEnd - line < coded;
  return signs + min(coded, granule.quadsEnd - line);
}

function sumPairs(granule: Granule): void {
  const values = granule.values;
  const bands = granule.bands;
  let low = i16x8.splat(0);
  let high = low;
  for (let band = 0, line = 0; band < bands.count; band++) {
    let largest = 0;
    for (const end = min(bands.edges[band + 1], granule.pairsEnd); line < end; line += 2) {
      const x = values[line];
      const y = values[line + 1];
      const row = pairCosts + (min(x, ESCAPE) * 16 + min(y, ESCAPE)) * ROW;
      largest = max(largest, max(x, y));
      low = i16x8.add(low, v128.load(row));
      high = i16x8.add(high, v128.load(row, 16));
    }
    largestIn[band] = largest;
    v128.store(totals + (band + 1) * ROW, low);
    v128.store(totals + (band + 1) * ROW, high, 16);
  }
}

/** Only a long block may choose its regions: up to 16 bands, then up to 8, then the rest. */
function searchRegions(granule: Granule): void {
  const edges = granule.bands.edges;
  const lastBits = changetype<StaticArray<i32>>(memory.data(23 * 4));
  for (let third = 22, largest = 0; third >= 2; largest = max(largest, largestIn[--third])) {
    lastBits[third] = bestTable(third, 22, largest) >> CHOICE_BITS;
  }
  let least = i32.MAX_VALUE;
  for (let second = 1; second <= 16 && edges[second - 1] <= granule.pairsEnd; second++) {
    const firstBits = bestForRegion(0, second) >> CHOICE_BITS;
    for (let third = second + 1, largest = 0; third <= min(second + 8, 22); third++) {
      largest = max(largest, largestIn[third - 1]);
      const bits = firstBits + (bestTable(second, third, largest) >> CHOICE_BITS) + lastBits[third];
      if (bits >= least || edges[third] === DISPUTED_EDGE) continue;
      least = bits;
      granule.secondRegion = second;
      granule.thirdRegion = third;
    }
  }
}

/** Chooses the tables and counts the bits. Being thorough never makes the count larger. */
export function countValues(granule: Granule, isThorough: bool): void {
  granule.valueBits = countQuads(granule);
  sumPairs(granule);
  const count = granule.bands.count;
  granule.secondRegion = granule.block === Block.Short ? 9 : 8;
  granule.thirdRegion = granule.block === Block.Long ? 14 : count;
  if (isThorough && granule.block === Block.Long) searchRegions(granule);
  for (let region = 0, first = 0; region < 3; region++) {
    const end = region === 0 ? granule.secondRegion : region === 1 ? granule.thirdRegion : count;
    const best = bestForRegion(first, end);
    granule.tables[region] = best & ((1 << CHOICE_BITS) - 1);
    granule.valueBits += best >> CHOICE_BITS;
    first = end;
  }
}

function writePairs(writer: BitWriter, granule: Granule, table: i32, first: i32, end: i32): void {
  const values = granule.values;
  const escapeBits = table >= 16 ? <i32>ESCAPE_BITS[table - 16] : 0;
  for (let line = first; table > 0 && line < end; line += 2) {
    const code =
      PAIR_CODES[firstCodes[table] + min(values[line], ESCAPE) * sides[table] + min(values[line + 1], ESCAPE)];
    let tail = 0;
    let tailBits = 0;
    for (let at = line; at < line + 2; at++) {
      const value = values[at];
      const signBits = <i32>(value > 0);
      const plainBits = value >= ESCAPE ? escapeBits : 0;
      tail =
        (((tail << plainBits) | max(0, value - ESCAPE)) << signBits) | (<i32>(granule.spectrum[at] < 0) & signBits);
      tailBits += plainBits + signBits;
    }
    writer.write(code ^ (1 << lengthOf(code)), lengthOf(code));
    writer.write(tail, tailBits);
  }
}

export function writeValues(writer: BitWriter, granule: Granule): void {
  const values = granule.values;
  const second = min(granule.bands.edges[granule.secondRegion], granule.pairsEnd);
  const third = min(granule.bands.edges[granule.thirdRegion], granule.pairsEnd);
  writePairs(writer, granule, granule.tables[0], 0, second);
  writePairs(writer, granule, granule.tables[1], second, third);
  writePairs(writer, granule, granule.tables[2], third, granule.pairsEnd);
  for (let line = granule.pairsEnd; line < granule.quadsEnd; line += 4) {
    const quad = quadAt(values, line);
    let code = granule.hasPlainQuads ? 31 - quad : QUAD_CODES[quad];
    for (let at = line; at < line + 4; at++)
      code = (code << values[at]) | (<i32>(granule.spectrum[at] < 0) & values[at]);
    writer.write(code ^ (1 << lengthOf(code)), lengthOf(code));
  }
}
