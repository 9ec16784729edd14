import { ByteReader } from '../../base/bytes.ts';

const COVERAGE = { horizontalPairs: 1, override: 8 };
const PAIR_SIZE = 6;

/**
 * The pairs of TrueType's `kern` table, which older fonts have in place of GPOS and our HarfBuzz build leaves out.
 * A key is `first glyph * 65536 + second glyph`; a value is in font units.
 */
export function readKernTable(table: Uint8Array): Map<number, number> {
  const reader = new ByteReader(table, "font's kern table", 'big');
  const amounts = new Map<number, number>();
  // Apple's version of the table has wider headers and other flags.
  const isApple = reader.u16() === 1;
  for (let subtables = isApple ? reader.seek(4).u32() : reader.u16(); subtables > 0; subtables--) {
    const start = reader.offset;
    const length = isApple ? reader.u32() : reader.u32() & 0xffff;
    const coverage = reader.u16();
    if (isApple) reader.skip(2);
    if (isApple ? coverage !== 0 : (coverage & ~COVERAGE.override) !== COVERAGE.horizontalPairs) {
      reader.seek(Math.max(reader.offset, start + length));
      continue;
    }
    // The stated length overflows past 10,920 pairs, so the count decides where the subtable ends.
    const count = reader.u16();
    reader.skip(6);
    for (let pair = 0; pair < count && reader.remaining >= PAIR_SIZE; pair++) {
      const key = reader.u32();
      amounts.set(key, reader.i16() + (coverage & COVERAGE.override ? 0 : (amounts.get(key) ?? 0)));
    }
  }
  return amounts;
}
