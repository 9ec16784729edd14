import { Bands, Block, LINES, MAX_BANDS } from './bands';

/** Loops that take four lines at a time may touch a few beyond the last. */
const PADDED = LINES + 8;

export function addressOf<T>(values: StaticArray<T>, index: i32): usize {
  return changetype<usize>(values) + ((<usize>index) << alignof<T>());
}

/** One channel's spectrum, and all that is learned and decided about it on the way to the stream. */
export class Granule {
  block: Block = Block.Long;
  spectrum: StaticArray<f32> = new StaticArray<f32>(PADDED);
  /** Each line's size to the power of 3/4, which is what gets quantised. */
  companded: StaticArray<f32> = new StaticArray<f32>(PADDED);
  values: StaticArray<i32> = new StaticArray<i32>(PADDED);

  // By band, and all as log2.
  /** The mean of the lines' squares. */
  energy: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);
  /** The mean of the lines' square roots, on which quantisation noise depends. */
  roots: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);
  /** The largest companded line. */
  peak: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);
  /** The noise for each line that would be as audible here as in any other band. */
  allowance: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);

  // The quantiser's steps, in the stream's terms.
  gain: i32 = 0;
  windowGains: StaticArray<i32> = new StaticArray<i32>(3);
  isCoarse: bool = false;
  isEmphasised: bool = false;
  factors: StaticArray<i32> = new StaticArray<i32>(MAX_BANDS);
  /** The width of the factors in each of four runs of bands, and the field that says so. */
  factorWidths: StaticArray<i32> = new StaticArray<i32>(4);
  widthCode: i32 = 0;
  factorBits: i32 = 0;

  // The Huffman coding: three regions of pairs, then fours of small values, then zeros.
  pairsEnd: i32 = 0;
  quadsEnd: i32 = 0;
  /** The bands at which the second and third regions start. */
  secondRegion: i32 = 0;
  thirdRegion: i32 = 0;
  tables: StaticArray<i32> = new StaticArray<i32>(3);
  hasPlainQuads: bool = false;
  valueBits: i32 = 0;

  constructor(public bands: Bands) {}

  get bits(): i32 {
    return this.factorBits + this.valueBits;
  }
}

/** Turns left and right into mid and side, or those back again. It may work in place. */
export function rotateStereo(left: Granule, right: Granule, mid: Granule, side: Granule): void {
  const scale = f32x4.splat(Mathf.SQRT1_2);
  for (let line = 0; line < LINES; line += 4) {
    const first = v128.load(addressOf(left.spectrum, line));
    const second = v128.load(addressOf(right.spectrum, line));
    v128.store(addressOf(mid.spectrum, line), f32x4.mul(f32x4.add(first, second), scale));
    v128.store(addressOf(side.spectrum, line), f32x4.mul(f32x4.sub(first, second), scale));
  }
}
