import { KilnError } from '../../base/errors.ts';
import type { GrowingArray } from './growing-array.ts';

/** Cutting a concave polygon takes time that grows with the square of this. */
const MAX_CONCAVE_CORNERS = 10_000;

/**
 * Cuts the polygon of corners `start` to `end` into triangles, and appends their corner numbers.
 * `points` gives each corner's position. A concave polygon is cut by ear clipping.
 */
export function triangulatePolygon(
  positions: Float32Array,
  points: Uint32Array,
  start: number,
  end: number,
  triangles: GrowingArray<Uint32Array>,
): void {
  const count = end - start;
  const emit = (a: number, b: number, c: number) => {
    triangles.push(start + a);
    triangles.push(start + b);
    triangles.push(start + c);
  };
  const flat = count > 3 ? flatten(positions, points, start, count) : undefined;
  if (!flat || isConvex(flat, count)) for (let corner = 2; corner < count; corner++) emit(0, corner - 1, corner);
  else clipEars(flat, count, emit);
}

/** The polygon seen along its normal's largest axis, anticlockwise, as x, y pairs. */
function flatten(positions: Float32Array, points: Uint32Array, start: number, count: number): number[] {
  const normal = [0, 0, 0];
  for (let corner = 0; corner < count; corner++) {
    const a = points[start + corner] * 3;
    const b = points[start + ((corner + 1) % count)] * 3;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      normal[axis] += (positions[a + u] - positions[b + u]) * (positions[a + v] + positions[b + v]);
    }
  }
  let facing = Math.abs(normal[1]) > Math.abs(normal[0]) ? 1 : 0;
  if (Math.abs(normal[2]) > Math.abs(normal[facing])) facing = 2;
  const sign = normal[facing] < 0 ? -1 : 1;
  const flat: number[] = [];
  for (let corner = 0; corner < count; corner++) {
    const at = points[start + corner] * 3;
    flat.push(positions[at + ((facing + 1) % 3)] * sign, positions[at + ((facing + 2) % 3)]);
  }
  return flat;
}

/** Positive for a left turn. */
function turn(flat: number[], a: number, b: number, c: number): number {
  const x = flat[a * 2];
  const y = flat[a * 2 + 1];
  return (flat[b * 2] - x) * (flat[c * 2 + 1] - y) - (flat[b * 2 + 1] - y) * (flat[c * 2] - x);
}

function isConvex(flat: number[], count: number): boolean {
  for (let a = 0; a < count; a++) if (turn(flat, a, (a + 1) % count, (a + 2) % count) <= 0) return false;
  return true;
}

function clipEars(flat: number[], count: number, emit: (a: number, b: number, c: number) => void): void {
  if (count > MAX_CONCAVE_CORNERS) {
    throw new KilnError(
      `a concave face has ${count} corners, over the limit of ${MAX_CONCAVE_CORNERS}; triangulate it`,
    );
  }
  const next = Array.from({ length: count }, (_, corner) => (corner + 1) % count);
  const coincide = (a: number, b: number) => flat[a * 2] === flat[b * 2] && flat[a * 2 + 1] === flat[b * 2 + 1];
  const isEar = (a: number, b: number, c: number) => {
    if (coincide(a, b) || coincide(b, c)) return true;
    if (turn(flat, a, b, c) <= 0) return false;
    for (let other = next[c]; other !== a; other = next[other]) {
      if (turn(flat, a, b, other) < 0 || turn(flat, b, c, other) < 0 || turn(flat, c, a, other) < 0) continue;
      // A face with a hole visits the ends of the bridge to it twice.
      if (!coincide(other, a) && !coincide(other, b) && !coincide(other, c)) return false;
    }
    return true;
  };
  let a = count - 1;
  // A polygon that crosses itself can run out of ears. The rest of it becomes a fan.
  for (let left = count, misses = 0; left > 3 && misses < left; a = next[a]) {
    const b = next[a];
    misses++;
    if (!isEar(a, b, next[b])) continue;
    emit(a, b, next[b]);
    next[a] = next[b];
    left--;
    misses = 0;
  }
  for (let b = next[a]; next[b] !== a; b = next[b]) emit(a, b, next[b]);
}
