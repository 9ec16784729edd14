// Chooses each band's quantiser step, and quantises. A step is counted as a gain: 2^((gain - 210) / 4).
// The stream gives one gain for the granule, from which each window and then each band may come down a limited way.
import { MAX_BANDS } from './bands';
import { addressOf, Granule } from './granule';

const UNIT_GAIN: f32 = 210;
const MAX_GAIN = 255;
/** A gain of one less makes a quantised value 2^(3/16) times larger. */
const GAINS_PER_OCTAVE: f32 = 16 / 3;
/** Log2 of a little under the largest value that can be coded, 8206. */
const LARGEST_VALUE: f32 = 12.98;
/** A line's noise is 4/27 of its root times the step to the power of 3/2. This is log2 of that fraction. */
const NOISE_SCALE: f32 = -2.755;
/** Far below the noise of 16-bit samples. */
const LEAST_NOISE: f32 = -38;
/** Once noise is within this of a band's energy, it rises only by this share of what is asked. */
const LAST_PRECISION: f32 = 1;
const LAST_PRECISION_SHARE: f32 = 0.55;
/** A band is dropped when the noise allowed is this far over its energy, or the gain this far over its peak's. */
const DROWNED: f32 = 3;
const OUT_OF_REACH: f32 = 4;
const SILENT = 1000;
/** The top band has no factor. To hold all the others down to its gain would cost more than it is worth. */
const TOP_BAND_SLACK = 5;
/** A little extra precision in the coarsest bands costs less than the larger factors that the rest would need. */
const COARSEST_MARGIN = 3;
/** Factors count in coarse steps only if fine ones would force the gain down by more than this. */
const COARSE_WORTH = 2;
/** Smaller values have shorter codes, so rounding leans down, and most of all towards zero. */
const ROUNDING: f32 = 0.43;
const DEAD_ZONE: f32 = 0.64;
/** What emphasis adds to the factors of the long bands. */
const EMPHASIS: StaticArray<u8> = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 3, 2, 0];

const wanted = changetype<StaticArray<i32>>(memory.data(MAX_BANDS * 4));
/** Below this gain a band's values would be too large. */
const finest = changetype<StaticArray<i32>>(memory.data(MAX_BANDS * 4));
const scales = memory.data((MAX_GAIN + 1) * 4);
for (let gain = 0; gain <= MAX_GAIN; gain++) {
  store<f32>(scales + gain * 4, <f32>Math.exp((Math.LN2 * (UNIT_GAIN - <f32>gain)) / GAINS_PER_OCTAVE));
}

function chooseWanted(granule: Granule, level: f32): void {
  for (let band = 0; band < granule.bands.count; band++) {
    let noise = max(granule.allowance[band] + level, LEAST_NOISE);
    // A band that comes and goes is worse than a noisy one, so the last of its precision is given up slowly.
    const ceiling = granule.energy[band] - LAST_PRECISION;
    if (noise > ceiling) noise = ceiling + (noise - ceiling) * LAST_PRECISION_SHARE;
    const gain = UNIT_GAIN + ((noise - NOISE_SCALE - granule.roots[band]) * 8) / 3;
    const gainOfOne = UNIT_GAIN + granule.peak[band] * GAINS_PER_OCTAVE;
    finest[band] = <i32>max<f32>(0, gainOfOne - LARGEST_VALUE * GAINS_PER_OCTAVE + 1);
    const isSilent = gain > gainOfOne + OUT_OF_REACH || gain > <f32>MAX_GAIN || noise > granule.energy[band] + DROWNED;
    wanted[band] = isSilent ? SILENT : max(finest[band], <i32>(gain + 0.5));
  }
}

/** The largest factor that a band can have. The top band has none. */
function factorLimit(granule: Granule, band: i32): i32 {
  const bands = granule.bands;
  if (band >= bands.count - bands.windows) return 0;
  return band < (bands.windows === 1 ? 11 : 18) ? 15 : 7;
}

/** The highest gain from which every band of a window can still reach its own. */
function gainOfWindow(granule: Granule, window: i32, factorStep: i32, isEmphasised: bool): i32 {
  const bands = granule.bands;
  let highest = 0;
  let reach = MAX_GAIN;
  let lowest = 0;
  for (let band = window; band < bands.count; band += bands.windows) {
    if (wanted[band] === SILENT) continue;
    const limit = factorLimit(granule, band);
    const emphasis = isEmphasised ? <i32>EMPHASIS[band] : 0;
    highest = max(highest, wanted[band]);
    lowest = max(lowest, finest[band] + emphasis * factorStep);
    reach = min(reach, wanted[band] + (limit === 0 ? TOP_BAND_SLACK : (limit + emphasis) * factorStep + 1));
  }
  return min(MAX_GAIN, max(lowest, min(highest - COARSEST_MARGIN, reach)));
}

function canEmphasise(granule: Granule, gain: i32, factorStep: i32): bool {
  for (let band = 11; band < 21; band++) {
    const emphasised = gain - <i32>EMPHASIS[band] * factorStep;
    if (wanted[band] !== SILENT && (emphasised < wanted[band] - 1 || emphasised < finest[band])) return false;
  }
  return granule.bands.windows === 1;
}

function chooseGains(granule: Granule, isMpeg1: bool): void {
  const windows = granule.bands.windows;
  const gains = granule.windowGains;
  const mayEmphasise = isMpeg1 && windows === 1;
  let lost = 0;
  for (let window = 0; window < windows; window++) {
    lost += gainOfWindow(granule, window, 4, false) - gainOfWindow(granule, window, 2, mayEmphasise);
  }
  granule.isCoarse = lost > COARSE_WORTH * windows;
  const factorStep = granule.isCoarse ? 4 : 2;
  granule.isEmphasised = mayEmphasise && canEmphasise(granule, gainOfWindow(granule, 0, factorStep, true), factorStep);
  granule.gain = 0;
  for (let window = 0; window < windows; window++) {
    gains[window] = gainOfWindow(granule, window, factorStep, granule.isEmphasised);
    granule.gain = max(granule.gain, gains[window]);
  }
  for (let window = 0; window < 3; window++)
    gains[window] = windows === 1 ? 0 : min(7, (granule.gain - gains[window]) >> 3);
}

/** A band's gain before its factor is taken off. */
export function gainOfBand(granule: Granule, band: i32): i32 {
  const emphasis = granule.isEmphasised ? <i32>EMPHASIS[band] * (granule.isCoarse ? 4 : 2) : 0;
  return granule.gain - 8 * granule.windowGains[band % granule.bands.windows] - emphasis;
}

export function stepAt(gain: i32): f32 {
  return Mathf.exp((Mathf.LN2 * (<f32>gain - UNIT_GAIN)) / 4);
}

/** Quantises with noise `level` above the granule's allowances. */
export function quantise(granule: Granule, level: f32, isMpeg1: bool): void {
  chooseWanted(granule, level);
  chooseGains(granule, isMpeg1);
  const bands = granule.bands;
  const shift = granule.isCoarse ? 2 : 1;
  const rounding = f32x4.splat(ROUNDING);
  const threshold = f32x4.splat(DEAD_ZONE);
  for (let band = 0; band < bands.count; band++) {
    const gain = gainOfBand(granule, band);
    const nearest = (gain - wanted[band] + shift - 1) >> shift;
    const factor = max(0, min(min(nearest, (gain - finest[band]) >> shift), factorLimit(granule, band)));
    granule.factors[band] = factor;
    const scale = f32x4.splat(wanted[band] === SILENT ? 0 : load<f32>(scales + ((gain - (factor << shift)) << 2)));
    for (let line = bands.edges[band]; line < bands.edges[band + 1]; line += 4) {
      const scaled = f32x4.mul(v128.load(addressOf(granule.companded, line)), scale);
      const values = i32x4.trunc_sat_f32x4_s(f32x4.add(scaled, rounding));
      v128.store(addressOf(granule.values, line), v128.and(values, f32x4.gt(scaled, threshold)));
    }
  }
}
