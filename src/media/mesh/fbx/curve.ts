import { KilnError } from '../../../base/errors.ts';
import type { FbxObject } from './document.ts';
import { type FbxRecord, numbersOf } from './record.ts';

export const TICKS_PER_SECOND = 46_186_158_000;

const Flag = { constant: 0x2, cubic: 0x8, constantNext: 0x100, weighted: 0x1000000, nextWeighted: 0x2000000 };
/** glTF cannot mix held and blended keys in a track, so a jump takes this many seconds. */
const JUMP = 0.0005;

export interface Curve {
  /** The times between which it is smooth, in seconds. */
  knots: number[];
  valueAt(time: number): number;
}

/** The curves of an `AnimationCurveNode`, by component. */
export function readCurves({ inputs }: FbxObject): (Curve | undefined)[] {
  const curves: (Curve | undefined)[] = [];
  for (const { object, property = '' } of inputs.filter((input) => input.object.kind === 'AnimationCurve')) {
    curves[Math.max(0, ['d|X', 'd|Y', 'd|Z'].indexOf(property))] = readCurve(object.record);
  }
  return curves;
}

export function knotsOf(curves: (Curve | undefined)[]): number[] {
  return [...new Set(curves.flatMap((curve) => curve?.knots ?? []))].sort((a, b) => a - b);
}

/** One animated number: held, linear or Bézier from each key to the next. Nothing for a curve without keys. */
function readCurve(record: FbxRecord): Curve | undefined {
  const times = Array.from(numbersOf(record, 'KeyTime'), (ticks) => ticks / TICKS_PER_SECOND);
  const values = Array.from(numbersOf(record, 'KeyValueFloat'));
  if (times.length === 0) return undefined;
  if (values.length !== times.length || ![...times, ...values].every(Number.isFinite)) {
    throw new KilnError('an animation curve in the FBX is damaged');
  }
  // Runs of keys share a set of flags and four numbers: two slopes, and two 16-bit weights in the bits of the third.
  const flags = numbersOf(record, 'KeyAttrFlags');
  const data = Float32Array.from(numbersOf(record, 'KeyAttrDataFloat'));
  const weights = new Uint16Array(data.buffer);
  const runOfKey = new Uint32Array(times.length);
  let first = 0;
  for (const [run, length] of Array.from(numbersOf(record, 'KeyAttrRefCount')).entries()) {
    runOfKey.fill(run, first, first + length);
    first += length;
  }

  const knots = times.flatMap((time, key) => {
    const flag = flags[runOfKey[key]];
    const jumps = flag & Flag.constant && times[key + 1] - time > JUMP * 2 && values[key + 1] !== values[key];
    return jumps ? [time, flag & Flag.constantNext ? time + JUMP : times[key + 1] - JUMP] : [time];
  });
  const valueAt = (time: number) => {
    const key = lastKeyUpTo(times, time);
    if (time <= times[key] || key === times.length - 1) return values[key];
    const run = runOfKey[key];
    const flag = flags[run];
    const [from, to, length] = [values[key], values[key + 1], times[key + 1] - times[key]];
    const fraction = (time - times[key]) / length;
    if (flag & Flag.constant) return flag & Flag.constantNext ? to : from;
    if (!(flag & Flag.cubic)) return from + (to - from) * fraction;
    const reachOut = flag & Flag.weighted ? weights[run * 8 + 4] / 9999 : 1 / 3;
    const reachIn = flag & Flag.nextWeighted ? weights[run * 8 + 5] / 9999 : 1 / 3;
    const t = flag & (Flag.weighted | Flag.nextWeighted) ? solveBezier(reachOut, 1 - reachIn, fraction) : fraction;
    const [slopeOut, slopeIn] = [data[run * 4] || 0, data[run * 4 + 1] || 0];
    return bezier(from, from + slopeOut * reachOut * length, to - slopeIn * reachIn * length, to, t);
  };
  return { knots, valueAt };
}

function lastKeyUpTo(times: number[], time: number): number {
  let low = 0;
  for (let high = times.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

function bezier(a: number, b: number, c: number, d: number, t: number): number {
  const s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/** Where a Bézier curve from 0 to 1 reaches `goal`. */
function solveBezier(b: number, c: number, goal: number): number {
  let t = 0.5;
  for (let step = 0.25; step > 1e-8; step /= 2) t += bezier(0, b, c, 1, t) < goal ? step : -step;
  return t;
}
