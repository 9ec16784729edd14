// Guesses from the spread of a block's colours which of BC7's line-and-ramp modes would suit it, and how well.
import { add, all, allInts, mul, select, sub, toInt, Vectors } from './lanes';
import { ALPHA } from './pixels';
import { covarianceOf, residualWithout, totalVariance } from './spread';

/** What a block can be tried in after mode 6, in the order of trying. */
export enum Attempt {
  Mode5,
  Mode4FineRamp,
  Mode4FineLine,
  /** The forecast misses pixels that happen to lie on four even steps, as in drawn art. */
  Mode5AfterAll,
  Mode1,
  Mode7,
}

/** The share of a line's variance that is lost by having only four or eight points on it. */
const LOSS_2_BITS: f32 = 0.05;
const LOSS_3_BITS: f32 = 0.012;
/** A block's usual squared error from the rounding of its endpoints. */
const ROUNDING_MODE_5: f32 = 12;
const ROUNDING_MODE_4: f32 = 90;

/** Three i32 vectors: the attempt, the channel to give the ramp, and the error to expect. */
export const forecast = changetype<Vectors>(memory.data(3 * 16, 16));
export const ATTEMPT = 0;
export const CHANNEL = 1;
export const ERROR = 2;

function loss(lineVariance: v128, lineLoss: f32, rampVariance: v128, rampLoss: f32, rounding: f32): v128 {
  return add(add(mul(lineVariance, all(lineLoss)), mul(rampVariance, all(rampLoss))), all(rounding));
}

/** Sets `forecast` from the spread that was last measured. */
export function forecastRamp(): void {
  // If alpha varies and shares the line, it gets part of what the line misses, and there that counts for more.
  const costOfSharing = select(f32x4.gt(covarianceOf(ALPHA, ALPHA), all(0)), all(2), all(1));
  let least = all(f32.MAX_VALUE);
  let attempts = allInts(0);
  let channels = allInts(0);
  for (let channel = 3; channel >= 0; channel--) {
    const ramp = covarianceOf(channel, channel);
    const line = sub(totalVariance(), ramp);
    const mode5 = loss(line, LOSS_2_BITS, ramp, LOSS_2_BITS, ROUNDING_MODE_5);
    const fineRamp = loss(line, LOSS_2_BITS, ramp, LOSS_3_BITS, ROUNDING_MODE_4);
    const fineLine = loss(line, LOSS_3_BITS, ramp, LOSS_2_BITS, ROUNDING_MODE_4);
    const mode4 = f32x4.pmin(fineRamp, fineLine);
    const variant = select(
      f32x4.lt(fineLine, fineRamp),
      allInts(Attempt.Mode4FineLine),
      allInts(Attempt.Mode4FineRamp),
    );
    const residual = mul(residualWithout(channel), channel === ALPHA ? all(1) : costOfSharing);
    const error = add(residual, f32x4.pmin(mode4, mode5));
    const better = f32x4.lt(error, least);
    least = f32x4.pmin(least, error);
    attempts = select(better, select(f32x4.lt(mode4, mode5), variant, allInts(Attempt.Mode5)), attempts);
    channels = select(better, allInts(channel), channels);
  }
  forecast.set(ATTEMPT, attempts);
  forecast.set(CHANNEL, channels);
  forecast.set(ERROR, toInt(f32x4.pmax(least, all(0))));
}
