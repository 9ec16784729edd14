// How a subset's colours are spread: their mean, their covariance, and the direction in which they vary most.
import { add, all, allInts, mul, ratio, select, square, sub, toFloat, Vectors } from './lanes';
import { ALPHA, BLUE, GREEN, greenAlpha, highHalf, lowHalf, pair, RED, redBlue } from './pixels';

export const mean = changetype<Vectors>(memory.data(4 * 16, 16));
/** A unit vector, or zero if the colours are all the same. */
export const axis = changetype<Vectors>(memory.data(4 * 16, 16));
/** 4×4, summed over the pixels and not divided by their number. */
const covariance = changetype<Vectors>(memory.data(16 * 16, 16));

export function covarianceOf(a: i32, b: i32): v128 {
  return covariance.at(a * 4 + b);
}

/** The sum of squared distances from the mean. */
export function totalVariance(): v128 {
  return add(add(covarianceOf(0, 0), covarianceOf(1, 1)), add(covarianceOf(2, 2), covarianceOf(3, 3)));
}

function addProducts(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

function highHalves(first: v128, second: v128): v128 {
  return v128.shuffle<i16>(highHalf(first), second, 0, 9, 2, 11, 4, 13, 6, 15);
}

function setCovariance(a: i32, b: i32, products: v128, count: v128): void {
  const value = sub(toFloat(products), mul(mul(mean.at(a), mean.at(b)), count));
  covariance.set(a * 4 + b, value);
  covariance.set(b * 4 + a, value);
}

/** Sets `mean` and the covariance. Without `withAlpha`, alpha counts as constant. */
export function measureSpread<Subset>(subset: Subset, withAlpha: bool): void {
  const zero = allInts(0);
  let members = zero;
  let sumRedBlue = zero;
  let sumGreenAlpha = zero;
  let rr = zero;
  let rg = zero;
  let rb = zero;
  let gg = zero;
  let gb = zero;
  let bb = zero;
  // Two pixels at a time: each of r, g and b holds one channel of both.
  for (let pixel = 0; pixel < 16; pixel += 2) {
    const rb0 = subset.keep(pixel, redBlue.at(pixel));
    const rb1 = subset.keep(pixel + 1, redBlue.at(pixel + 1));
    const ga0 = subset.keep(pixel, greenAlpha.at(pixel));
    const ga1 = subset.keep(pixel + 1, greenAlpha.at(pixel + 1));
    members = i32x4.add(members, i32x4.add(subset.keep(pixel, allInts(1)), subset.keep(pixel + 1, allInts(1))));
    sumRedBlue = i16x8.add(sumRedBlue, i16x8.add(rb0, rb1));
    sumGreenAlpha = i16x8.add(sumGreenAlpha, i16x8.add(ga0, ga1));
    const r = pair(rb0, rb1);
    const g = pair(ga0, ga1);
    const b = highHalves(rb0, rb1);
    rr = addProducts(rr, r, r);
    rg = addProducts(rg, r, g);
    rb = addProducts(rb, r, b);
    gg = addProducts(gg, g, g);
    gb = addProducts(gb, g, b);
    bb = addProducts(bb, b, b);
  }
  const count = toFloat(members);
  mean.set(RED, ratio(toFloat(lowHalf(sumRedBlue)), count));
  mean.set(GREEN, ratio(toFloat(lowHalf(sumGreenAlpha)), count));
  mean.set(BLUE, ratio(toFloat(highHalf(sumRedBlue)), count));
  mean.set(ALPHA, ratio(toFloat(highHalf(sumGreenAlpha)), count));
  setCovariance(RED, RED, rr, count);
  setCovariance(RED, GREEN, rg, count);
  setCovariance(RED, BLUE, rb, count);
  setCovariance(GREEN, GREEN, gg, count);
  setCovariance(GREEN, BLUE, gb, count);
  setCovariance(BLUE, BLUE, bb, count);

  if (withAlpha) measureAlpha(subset, count);
  else clearAlpha();
}

function measureAlpha<Subset>(subset: Subset, count: v128): void {
  let ra = allInts(0);
  let ga = ra;
  let ba = ra;
  let aa = ra;
  for (let pixel = 0; pixel < 16; pixel++) {
    const alphaLow = subset.keep(pixel, highHalf(greenAlpha.at(pixel)));
    const alphaHigh = i32x4.shl(alphaLow, 16);
    ra = addProducts(ra, redBlue.at(pixel), alphaLow);
    ba = addProducts(ba, redBlue.at(pixel), alphaHigh);
    ga = addProducts(ga, greenAlpha.at(pixel), alphaLow);
    aa = addProducts(aa, alphaLow, alphaLow);
  }
  setCovariance(RED, ALPHA, ra, count);
  setCovariance(GREEN, ALPHA, ga, count);
  setCovariance(BLUE, ALPHA, ba, count);
  setCovariance(ALPHA, ALPHA, aa, count);
}

function clearAlpha(): void {
  for (let channel = 0; channel < 4; channel++) {
    covariance.set(channel * 4 + ALPHA, all(0));
    covariance.set(ALPHA * 4 + channel, all(0));
  }
}

function rowTimes(row: i32, r: v128, g: v128, b: v128, a: v128): v128 {
  const front = add(mul(covarianceOf(row, RED), r), mul(covarianceOf(row, GREEN), g));
  return add(front, add(mul(covarianceOf(row, BLUE), b), mul(covarianceOf(row, ALPHA), a)));
}

/** Sets `axis` by a step of power iteration from the covariance row of the channel that varies most. */
export function findAxis(): void {
  let most = covarianceOf(RED, RED);
  let r = most;
  let g = covarianceOf(RED, GREEN);
  let b = covarianceOf(RED, BLUE);
  let a = covarianceOf(RED, ALPHA);
  for (let row = GREEN; row <= ALPHA; row++) {
    const greater = f32x4.gt(covarianceOf(row, row), most);
    most = f32x4.pmax(most, covarianceOf(row, row));
    r = select(greater, covarianceOf(row, RED), r);
    g = select(greater, covarianceOf(row, GREEN), g);
    b = select(greater, covarianceOf(row, BLUE), b);
    a = select(greater, covarianceOf(row, ALPHA), a);
  }
  const red = rowTimes(RED, r, g, b, a);
  const green = rowTimes(GREEN, r, g, b, a);
  const blue = rowTimes(BLUE, r, g, b, a);
  const alpha = rowTimes(ALPHA, r, g, b, a);
  const length = f32x4.sqrt(add(add(square(red), square(green)), add(square(blue), square(alpha))));
  const scale = ratio(all(1), length);
  axis.set(RED, mul(red, scale));
  axis.set(GREEN, mul(green, scale));
  axis.set(BLUE, mul(blue, scale));
  axis.set(ALPHA, mul(alpha, scale));
}

function minor(a: i32, b: i32): v128 {
  return sub(mul(covarianceOf(a, a), covarianceOf(b, b)), square(covarianceOf(a, b)));
}

/**
 * About how much variance the best line leaves if a channel is set aside. The 2×2 minors add up to the products of
 * pairs of eigenvalues, so dividing by the total leaves the lesser eigenvalues.
 */
export function residualWithout(channel: i32): v128 {
  const a = (channel + 1) & 3;
  const b = (channel + 2) & 3;
  const c = (channel + 3) & 3;
  const variance = add(add(covarianceOf(a, a), covarianceOf(b, b)), covarianceOf(c, c));
  return f32x4.div(add(add(minor(a, b), minor(a, c)), minor(b, c)), f32x4.pmax(variance, all(1)));
}
