// How much noise each band can hide. Levels are log2 of energy, so a unit is 3 dB.
import { Bands, Block, MAX_BANDS } from './bands';
import { addressOf, Granule, rotateStereo } from './granule';

const TINY: f32 = 1e-30;
/** Noise of one power gives a short block's lines three times the energy of a long block's. */
const SHORT_EXCESS: f32 = 1.585;
/** How far a mask falls for each bark above and below the band that casts it. */
const UPWARD_SLOPE: f32 = 4;
const DOWNWARD_SLOPE: f32 = 8;
/** How much it counts that a band is made of a few strong lines. */
const TONALITY_WEIGHT: f32 = 1.1;
/** Noise follows the mask this far, and the window's general level for the rest. */
const MASK_WEIGHT: f32 = 0.8;
/** High bands mask better than low ones, and bass worst of all. These are for each bark. */
const TILT: f32 = 0.21;
const TILT_PIVOT: f32 = 12;
const BASS_TILT: f32 = 0.4;
const BASS_BARKS: f32 = 5;
/** Short blocks hold attacks, where noise is soonest heard. */
const ATTACK_MARGIN: f32 = 1;
/** A mask may rise this much from one window to the next, though it is never held back by more than the second. */
const MAX_RISE: f32 = 3;
const MAX_HOLD: f32 = 5;
/** For Gaussian noise, the energy over the fourth power of the mean of roots. */
const NOISE_PEAKINESS: f32 = 1.13;

/** Good to 0.005, which is far finer than any step of the quantiser. */
function log2(value: f32): f32 {
  const bits = reinterpret<i32>(value + TINY);
  const fraction = reinterpret<f32>((bits & 0x7fffff) | 0x3f800000);
  return <f32>((bits >> 23) - 127) + (-0.34484843 * fraction + 2.02466578) * fraction - 1.67487759;
}

/** Good to 6%. */
function exp2(level: f32): f32 {
  return reinterpret<f32>(<i32>((level + 127) * 0x800000));
}

function sumOf(lanes: v128): f32 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** Fills in what follows from the spectrum alone. */
export function measure(granule: Granule): void {
  const bands = granule.bands;
  for (let band = 0; band < bands.count; band++) {
    let squares = f32x4.splat(0);
    let roots = squares;
    let peaks = squares;
    const end = bands.edges[band + 1];
    for (let line = bands.edges[band]; line < end; line += 4) {
      // Widths are even, so the last four lines may have two of the next band's.
      const at = addressOf(granule.spectrum, line);
      const sizes = f32x4.abs(line + 2 < end ? v128.load(at) : v128.load64_zero(at));
      const root = f32x4.sqrt(sizes);
      const companded = f32x4.mul(root, f32x4.sqrt(root));
      v128.store(addressOf(granule.companded, line), companded);
      squares = f32x4.add(squares, f32x4.mul(sizes, sizes));
      roots = f32x4.add(roots, root);
      peaks = f32x4.pmax(peaks, companded);
    }
    const lines = <f32>max(1, bands.heard[band]);
    peaks = f32x4.pmax(peaks, v128.shuffle<f32>(peaks, peaks, 2, 3, 0, 1));
    granule.energy[band] = log2(sumOf(squares) / lines);
    granule.roots[band] = log2(sumOf(roots) / lines);
    granule.peak[band] = log2(max(f32x4.extract_lane(peaks, 0), f32x4.extract_lane(peaks, 1)));
  }
}

/** Follows one channel through time. */
export class Listener {
  private lastBands: Bands | null = null;
  private lastMask: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);
  private mask: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);

  /** Sets the allowances of a granule that has been measured. */
  allow(granule: Granule): void {
    const bands = granule.bands;
    const excess: f32 = granule.block === Block.Short ? SHORT_EXCESS : 0;
    const mask = this.mask;
    for (let window = 0; window < bands.windows; window++) {
      const loudness = this.spread(granule, window, excess);
      const follows = window > 0 || this.lastBands === bands;
      for (let band = window; band < bands.count; band += bands.windows) {
        const now = max(mask[band], bands.quietest[band]);
        // Noise fills the whole window, so a sound that swells must not raise it much above what went before.
        const limit = follows ? max(this.lastMask[band - window] + MAX_RISE, now - MAX_HOLD) : now;
        this.lastMask[band - window] = now;
        const shaped = MASK_WEIGHT * min(now, limit) + (1 - MASK_WEIGHT) * loudness;
        const bark = bands.barks[band];
        const tilt = TILT * (bark - TILT_PIVOT) - BASS_TILT * max<f32>(0, BASS_BARKS - bark);
        granule.allowance[band] = shaped + tilt + (excess ? excess - ATTACK_MARGIN : 0);
      }
    }
    this.lastBands = bands;
  }

  /** Each band masks its neighbours, and those above it most. Returns the window's general level. */
  private spread(granule: Granule, window: i32, excess: f32): f32 {
    const bands = granule.bands;
    const step = bands.windows;
    const mask = this.mask;
    let band = window;
    let total: f32 = 0;
    let weight: f32 = 0;
    for (; band < bands.count; band += step) {
      // A few strong lines mask less than noise of the same energy, and have a lower mean of roots.
      const energy = granule.energy[band];
      mask[band] = energy + TONALITY_WEIGHT * (4 * granule.roots[band] - energy) - excess;
      if (band < step) continue;
      mask[band] = max(mask[band], mask[band - step] - UPWARD_SLOPE * (bands.barks[band] - bands.barks[band - step]));
    }
    for (band -= 2 * step; band >= 0; band -= step) {
      const distance = bands.barks[band + step] - bands.barks[band];
      mask[band] = max(mask[band], mask[band + step] - DOWNWARD_SLOPE * distance);
      total += distance * exp2(mask[band] / 4);
      weight += distance;
    }
    return 4 * log2(total / weight);
  }
}

/** Roughly the bits that a granule needs to keep its noise `level` above its allowances. */
export function demandOf(granule: Granule, level: f32): f32 {
  const bands = granule.bands;
  let bits: f32 = 0;
  for (let band = 0; band < bands.count; band++) {
    const ratio: f32 = granule.roots[band] * 4 + NOISE_PEAKINESS - granule.allowance[band] - level;
    bits += <f32>bands.heard[band] * (ratio > 3 ? ratio : max<f32>(0, 1.5 + ratio / 2));
  }
  return bits / 2;
}

/** Makes two channels' sum and difference. Noise in either is heard on both sides, so both get the lesser allowance. */
export function toMidSide(left: Granule, right: Granule, mid: Granule, side: Granule): void {
  rotateStereo(left, right, mid, side);
  mid.block = side.block = left.block;
  mid.bands = side.bands = left.bands;
  measure(mid);
  measure(side);
  for (let band = 0; band < left.bands.count; band++) {
    mid.allowance[band] = side.allowance[band] = min(left.allowance[band], right.allowance[band]);
  }
}
