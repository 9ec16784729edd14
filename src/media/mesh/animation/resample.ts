import { strayOf } from './reduce-keys.ts';
import type { Track } from './track.ts';

/** A span is cut into at most 2^10 pieces. */
const MAX_HALVINGS = 10;
/** Where a straight piece is compared with the curve. */
const PROBES = [0.125, 0.25, 0.5, 0.75, 0.875];
/** The worst point may lie between probes. */
const MARGIN = 0.9;

/** Turns a `CUBICSPLINE` track into a `LINEAR` one that stays within `maxError` of it. */
export function resampleToLinear(track: Track, maxError: number): Track {
  if (track.interpolation !== 'CUBICSPLINE') return track;
  const { times, values, width, path } = track;
  const curve = (time: number, span: number) => {
    const next = Math.min(span + 1, times.length - 1);
    const length = times[next] - times[span];
    const t = length > 0 ? (time - times[span]) / length : 0;
    const value = Array.from({ length: width }, (_, i) => {
      const at = (key: number, part: number) => values[(key * 3 + part) * width + i];
      const ends = at(span, 1) + (at(next, 1) - at(span, 1)) * t * t * (3 - 2 * t);
      return ends + length * t * (1 - t) * (at(span, 2) * (1 - t) - at(next, 0) * t);
    });
    const size = path === 'rotation' ? Math.hypot(...value) || 1 : 1;
    return value.map((component) => component / size);
  };
  return sampleCurve(track, times, curve, maxError);
}

/**
 * Linear keys for any curve that is smooth between the times in `knots`, added by halving until they are close enough.
 * `curve` is also told which span the time lies in. A span shorter than `denseSpan` is taken to be straight.
 */
export function sampleCurve(
  { path, width }: Pick<Track, 'path' | 'width'>,
  knots: ArrayLike<number>,
  curve: (time: number, span: number) => number[],
  maxError: number,
  denseSpan = 0,
): Track {
  const times = [Math.fround(knots[0])];
  const values = [...curve(knots[0], 0)];
  // Keys 0 and 1 are a piece's ends, and key 2 is the curve at a probe.
  const piece = { path, width, values: new Float32Array(width * 3) };
  const cover = (span: number, start: number, from: number[], end: number, to: number[], halvings: number) => {
    piece.values.set(from);
    piece.values.set(to, width);
    const strays = (fraction: number) => {
      piece.values.set(curve(start + (end - start) * fraction, span), width * 2);
      return strayOf(piece, fraction) > maxError * MARGIN;
    };
    const middle = Math.fround((start + end) / 2);
    if (halvings < MAX_HALVINGS && middle > start && middle < end && PROBES.some(strays)) {
      const value = curve(middle, span);
      cover(span, start, from, middle, value, halvings + 1);
      cover(span, middle, value, end, to, halvings + 1);
    } else if (Math.fround(end) > times[times.length - 1]) {
      times.push(Math.fround(end));
      values.push(...to);
    }
  };
  for (let span = 0; span + 1 < knots.length; span++) {
    const [start, end] = [knots[span], knots[span + 1]];
    cover(span, start, values.slice(-width), end, curve(end, span), end - start < denseSpan ? MAX_HALVINGS : 0);
  }
  return { path, width, interpolation: 'LINEAR', times: Float32Array.from(times), values: Float32Array.from(values) };
}
