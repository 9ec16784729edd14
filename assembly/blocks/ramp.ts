// The one-channel twin of a line: BC4's blocks, and the channel that BC7's modes 4 and 5 keep apart.
import { add, all, allInts, clamp, mul, ratio, select, square, sub, toFloat, toInt, Vectors } from './lanes';
import { idealHigh, idealLow, Line } from './line';
import { ALPHA } from './pixels';

/** The channel of each pixel, as i32. A ramp's ends are kept in the alpha of a line. */
export const samples = changetype<Vectors>(memory.data(16 * 16, 16));

/** Sets the ideal ends for indices from 0 to `top`, as `fitLine` does. The high end is always above the low one. */
export function fitRamp(top: v128): void {
  let least = samples.at(0);
  let most = least;
  for (let pixel = 1; pixel < 16; pixel++) {
    least = i32x4.min_s(least, samples.at(pixel));
    most = i32x4.max_s(most, samples.at(pixel));
  }
  const scale = f32x4.div(top, f32x4.pmax(toFloat(i32x4.sub(most, least)), all(1)));
  let sampleSum = all(0);
  let indexSum = all(0);
  let indexSquares = all(0);
  let products = all(0);
  for (let pixel = 0; pixel < 16; pixel++) {
    const sample = toFloat(i32x4.sub(samples.at(pixel), least));
    const index = f32x4.nearest(mul(sample, scale));
    sampleSum = add(sampleSum, sample);
    indexSum = add(indexSum, index);
    indexSquares = add(indexSquares, square(index));
    products = add(products, mul(index, sample));
  }
  const meanIndex = mul(indexSum, all(1.0 / 16));
  const slope = ratio(sub(products, mul(sampleSum, meanIndex)), sub(indexSquares, mul(indexSum, meanIndex)));
  const low = add(toFloat(least), sub(mul(sampleSum, all(1.0 / 16)), mul(slope, meanIndex)));
  const high = add(low, mul(slope, top));
  // Clear must stay clear and opaque must stay opaque, even at a little more error.
  const pinnedLow = select(i32x4.eq(least, allInts(0)), all(0), clamp(low, all(0), all(255)));
  const pinnedHigh = select(i32x4.eq(most, allInts(255)), all(255), clamp(high, all(0), all(255)));
  // A range with no more values than there are indices is held exactly, one index to a value.
  const narrow = f32x4.le(toFloat(i32x4.sub(most, least)), top);
  const narrowLow = f32x4.pmin(toFloat(least), sub(all(255), top));
  idealLow.set(ALPHA, select(narrow, narrowLow, pinnedLow));
  idealHigh.set(ALPHA, select(narrow, add(narrowLow, top), pinnedHigh));
}

export function chooseRampIndices(line: Line, top: v128, indices: Vectors): void {
  const low = line.low.value.at(ALPHA);
  const scale = f32x4.div(top, f32x4.pmax(toFloat(i32x4.sub(line.high.value.at(ALPHA), low)), all(1)));
  for (let pixel = 0; pixel < 16; pixel++) {
    indices.set(pixel, toInt(clamp(mul(toFloat(i32x4.sub(samples.at(pixel), low)), scale), all(0), top)));
  }
}
