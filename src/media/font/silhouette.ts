// Variable and composite glyphs are drawn as overlapping contours. A distance field must see only their outer edge.
import { isFilled } from './fill.ts';
import { checkSegmentCount, GRID, type Segment, snap, turnBetween } from './outline.ts';

interface Point {
  x: number;
  y: number;
}

/** A point this near to a segment, in pixels, lies on it. */
const TOUCHING = 4 / GRID;
/** How far to each side of a segment the fill is tested. Thinner gaps between contours count as closed. */
const PROBE = 1 / 128;

const keyOf = (x: number, y: number) => (x * 2 ** 26 + y) * GRID;
const squaredLength = ({ x0, y0, x1, y1 }: Segment) => (x1 - x0) ** 2 + (y1 - y0) ** 2;
/** Positive if the point lies to the left: its distance from the segment's line, times the segment's length. */
const sideOf = ({ x0, y0, x1, y1 }: Segment, x: number, y: number) => (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
const progress = ({ x0, y0, x1, y1 }: Segment, x: number, y: number) => (x1 - x0) * (x - x0) + (y1 - y0) * (y - y0);

function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

/** Cuts `segment` at the point, if that lies on it between its ends. */
function cutAt(cuts: Map<Segment, Point[]>, segment: Segment, x: number, y: number): boolean {
  const along = progress(segment, x, y);
  const length = squaredLength(segment);
  if (along <= 0 || along >= length || sideOf(segment, x, y) ** 2 > TOUCHING ** 2 * length) return false;
  append(cuts, segment, { x, y });
  return true;
}

function cutPair(cuts: Map<Segment, Point[]>, a: Segment, b: Segment): void {
  let touches = cutAt(cuts, a, b.x0, b.y0);
  touches = cutAt(cuts, a, b.x1, b.y1) || touches;
  touches = cutAt(cuts, b, a.x0, a.y0) || touches;
  touches = cutAt(cuts, b, a.x1, a.y1) || touches;
  const before = sideOf(b, a.x0, a.y0);
  const after = sideOf(b, a.x1, a.y1);
  if (touches || before * after >= 0 || sideOf(a, b.x0, b.y0) * sideOf(a, b.x1, b.y1) >= 0) return;
  const t = before / (before - after);
  const point = { x: snap(a.x0 + t * (a.x1 - a.x0)), y: snap(a.y0 + t * (a.y1 - a.y0)) };
  append(cuts, a, point);
  append(cuts, b, point);
}

/** The same contours, cut so that segments meet only at their ends. */
function cutAtCrossings(segments: Segment[]): Segment[] {
  const cuts = new Map<Segment, Point[]>();
  const rising = segments.toSorted((a, b) => Math.min(a.y0, a.y1) - Math.min(b.y0, b.y1));
  for (let first = 0, count = segments.length; first < rising.length; first++) {
    const a = rising[first];
    const top = Math.max(a.y0, a.y1) + TOUCHING;
    const left = Math.min(a.x0, a.x1) - TOUCHING;
    const right = Math.max(a.x0, a.x1) + TOUCHING;
    for (let second = first + 1; second < rising.length; second++) {
      const b = rising[second];
      if (b.y0 > top && b.y1 > top) break;
      if ((b.x0 >= left || b.x1 >= left) && (b.x0 <= right || b.x1 <= right)) cutPair(cuts, a, b);
    }
    count += cuts.get(a)?.length ?? 0;
    checkSegmentCount(count);
  }
  if (cuts.size === 0) return segments;
  return segments.flatMap((segment) => {
    const points = cuts.get(segment)?.sort((a, b) => progress(segment, a.x, a.y) - progress(segment, b.x, b.y));
    if (!points) return segment;
    const starts = [{ x: segment.x0, y: segment.y0 }, ...points];
    return [...points, { x: segment.x1, y: segment.y1 }]
      .map(({ x, y }, index) => ({ x0: starts[index].x, y0: starts[index].y, x1: x, y1: y }))
      .filter((piece) => squaredLength(piece) > 0);
  });
}

/** Splits contours wherever they meet. Along one of the resulting runs, the fill on each side stays the same. */
function runsOf(segments: Segment[]): Segment[][] {
  const starts = new Float64Array(segments.length);
  for (let index = 0; index < segments.length; index++) starts[index] = keyOf(segments[index].x0, segments[index].y0);
  const junctions = new Set(starts.sort().filter((key, index) => index > 0 && key === starts[index - 1]));
  const runs: Segment[][] = [];
  let previous: Segment | undefined;
  for (const segment of segments) {
    const continues = previous?.x1 === segment.x0 && previous.y1 === segment.y0;
    if (continues && !junctions.has(keyOf(segment.x0, segment.y0))) runs[runs.length - 1].push(segment);
    else runs.push([segment]);
    previous = segment;
  }
  return runs;
}

/** The run, directed so that the fill is on its left; or nothing if both sides are alike. */
function asBorder(run: Segment[], all: Segment[]): Segment[] | undefined {
  const longest = run.reduce((best, segment) => (squaredLength(segment) > squaredLength(best) ? segment : best));
  const { x0, y0, x1, y1 } = longest;
  const step = PROBE / Math.sqrt(squaredLength(longest));
  const [left, right] = [step, -step].map((side) =>
    isFilled(all, (x0 + x1) / 2 - side * (y1 - y0), (y0 + y1) / 2 + side * (x1 - x0)),
  );
  if (left === right) return undefined;
  return left ? run : run.map(({ x0, y0, x1, y1 }) => ({ x0: x1, y0: y1, x1: x0, y1: y0 })).reverse();
}

export function turnAt(from: Segment, to: Segment): number {
  return turnBetween(from.x1 - from.x0, from.y1 - from.y0, to.x1 - to.x0, to.y1 - to.y0);
}

/**
 * The edge of what the segments fill, as contours with the fill on their left. Coordinates must be 0 to 4096.
 * Where two curves run within `PROBE` of each other, a contour may come back in open pieces.
 */
export function silhouette(segments: Segment[]): Segment[][] {
  const pieces = cutAtCrossings(segments);
  const leaving = new Map<number, Segment[][]>();
  for (const run of runsOf(pieces)) {
    const border = asBorder(run, pieces);
    if (!border) continue;
    const { x0, y0, x1, y1 } = border[0];
    const isRepeat = leaving.get(keyOf(x0, y0))?.some(([other]) => other.x1 === x1 && other.y1 === y1);
    if (!isRepeat) append(leaving, keyOf(x0, y0), border);
  }
  const contours: Segment[][] = [];
  for (const [start, borders] of leaving) {
    while (borders.length > 0) {
      const contour: Segment[] = [];
      for (let border = borders.pop(); border;) {
        for (const segment of border) contour.push(segment);
        const last = border[border.length - 1];
        const end = keyOf(last.x1, last.y1);
        // Where shapes touch at a point, the sharpest left turn stays on the same shape.
        const choices = end === start ? [] : (leaving.get(end) ?? []);
        border = choices.sort((a, b) => turnAt(last, a[0]) - turnAt(last, b[0])).pop();
      }
      contours.push(contour);
    }
  }
  return contours;
}
