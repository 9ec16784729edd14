// Rounds the ideal ends of a line to what a BC7 mode with parity bits can store.
import { Mode, Parity } from './bc7-block';
import { add, all, allInts, clamp, mul, select, square, sub, toInt, Vectors } from './lanes';
import { Endpoint, expand, idealHigh, idealLow, Line } from './line';
import { ALPHA } from './pixels';

/** How much more error an end has with odd codes than with even ones, in steps of a code. */
function costOfOdd(ideal: Vectors, mode: Mode, scale: v128): v128 {
  let cost = all(0);
  for (let channel = 0; channel < (mode.alphaBits ? 4 : 3); channel++) {
    const code = mul(ideal.at(channel), scale);
    const fromEven = f32x4.abs(sub(code, mul(f32x4.nearest(mul(code, all(0.5))), all(2))));
    cost = add(cost, sub(square(sub(all(1), fromEven)), square(fromEven)));
  }
  if (!mode.alphaBits) return cost;
  // Only an odd code is fully opaque, and only an even one is fully clear.
  const alpha = ideal.at(ALPHA);
  return select(f32x4.gt(alpha, all(254.5)), all(-1), select(f32x4.lt(alpha, all(0.5)), all(1), cost));
}

function roundEnd(ideal: Vectors, end: Endpoint, mode: Mode, scale: v128, oddCost: v128): void {
  const odd = f32x4.lt(oddCost, all(0));
  const top = all(f32((1 << mode.colorBits) - 1));
  for (let channel = 0; channel < 4; channel++) {
    const upperBits = mul(sub(mul(ideal.at(channel), scale), v128.and(odd, all(1))), all(0.5));
    const code = i32x4.sub(i32x4.shl(toInt(clamp(upperBits, all(0), top)), 1), odd);
    end.code.set(channel, code);
    end.value.set(channel, expand(code, mode.colorBits + 1));
  }
  if (!mode.alphaBits) end.value.set(ALPHA, allInts(255));
}

export function roundWithParity(line: Line, mode: Mode): void {
  const scale = all(f32((2 << mode.colorBits) - 1) / 255);
  const lowCost = costOfOdd(idealLow, mode, scale);
  const highCost = costOfOdd(idealHigh, mode, scale);
  const shared = mode.parity === Parity.PerLine;
  roundEnd(idealLow, line.low, mode, scale, shared ? add(lowCost, highCost) : lowCost);
  roundEnd(idealHigh, line.high, mode, scale, shared ? add(lowCost, highCost) : highCost);
}
