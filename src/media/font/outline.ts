import { KilnError } from '../../base/errors.ts';

/** An outline is a run of these, each followed by its points as x and y. Contours close by themselves. */
export const VERB = { move: 0, line: 1, quadratic: 2, cubic: 3 };

/** A straight piece of a contour, in pixels with Y up. */
export interface Segment {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

/** Points lie on a grid of this many steps per pixel, so that points which meet are equal. */
export const GRID = 2 ** 14;
/** How far, in pixels, segments may stray from their curve. */
const TOLERANCE = 0.01;
/** Radians between two segments of a curve: well under what counts as a corner. */
const MAX_TURN = 0.12;
const MIN_LENGTH = 0.03;
const MAX_SEGMENTS = 30_000;

export const snap = (value: number) => Math.round(value * GRID) / GRID;

export function checkSegmentCount(count: number): void {
  if (count > MAX_SEGMENTS) throw new KilnError(`its outline is too intricate, with over ${MAX_SEGMENTS} segments`);
}

/** Radians from one direction to another, positive to the left. */
export function turnBetween(ax: number, ay: number, bx: number, by: number): number {
  return Math.atan2(ax * by - ay * bx, ax * bx + ay * by);
}

/** How many segments a Bézier curve needs, judged by its control points. */
function piecesOf(xs: Float64Array, ys: Float64Array, degree: number): number {
  let bend = 0;
  let turn = 0;
  let length = 0;
  for (let point = 1; point < degree; point++) {
    const ax = xs[point] - xs[point - 1];
    const ay = ys[point] - ys[point - 1];
    const bx = xs[point + 1] - xs[point];
    const by = ys[point + 1] - ys[point];
    bend = Math.max(bend, Math.sqrt((bx - ax) ** 2 + (by - ay) ** 2));
    turn += Math.abs(turnBetween(ax, ay, bx, by));
    length += Math.sqrt(ax * ax + ay * ay) + Math.sqrt(bx * bx + by * by);
  }
  const forDistance = Math.sqrt((degree * (degree - 1) * bend) / (8 * TOLERANCE));
  return Math.ceil(Math.max(1, forDistance, Math.min(turn / MAX_TURN, length / MIN_LENGTH)));
}

function bezier(values: Float64Array, degree: number, t: number): number {
  const u = 1 - t;
  if (degree === 2) return u * u * values[0] + 2 * u * t * values[1] + t * t * values[2];
  return u * u * u * values[0] + 3 * u * t * (u * values[1] + t * values[2]) + t * t * t * values[3];
}

/** An outline's contours as closed runs of segments. `scale` is pixels per font unit. */
export function flatten(outline: Float32Array, scale: number): Segment[] {
  const segments: Segment[] = [];
  const pen = { x: 0.5, y: 0.5, startX: 0.5, startY: 0.5 };
  const lineTo = (x: number, y: number) => {
    if (x !== pen.x || y !== pen.y) segments.push({ x0: pen.x, y0: pen.y, x1: x, y1: y });
    checkSegmentCount(segments.length);
    pen.x = x;
    pen.y = y;
  };
  const xs = new Float64Array(4);
  const ys = new Float64Array(4);
  for (let at = 0; at < outline.length;) {
    const verb = outline[at++];
    const degree = Math.max(1, verb);
    xs[0] = pen.x;
    ys[0] = pen.y;
    for (let point = 1; point <= degree; point++) {
      xs[point] = snap(outline[at++] * scale);
      ys[point] = snap(outline[at++] * scale);
    }
    if (verb === VERB.move) {
      lineTo(pen.startX, pen.startY);
      pen.x = pen.startX = xs[1];
      pen.y = pen.startY = ys[1];
      continue;
    }
    const pieces = verb === VERB.line ? 1 : piecesOf(xs, ys, degree);
    for (let piece = 1; piece < pieces; piece++) {
      lineTo(snap(bezier(xs, degree, piece / pieces)), snap(bezier(ys, degree, piece / pieces)));
    }
    lineTo(xs[degree], ys[degree]);
  }
  lineTo(pen.startX, pen.startY);
  return segments;
}
