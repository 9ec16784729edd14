import { triangleNormal } from './vectors.ts';

const CACHE_SIZE = 16;
/** A run this long is ended at the next poor triangle, which costs a few percent in cache misses. */
const LONG_RUN = 256;

interface Run {
  start: number;
  end: number;
  /** Sums weighted by triangle area. */
  centre: number[];
  normal: number[];
  area: number;
}

/**
 * Draws first the patches that lie far out and face outwards, as these hide the most from any viewpoint
 * (Sander, Nehab and Barczak, 2007). The indices must already be in vertex cache order, which each patch keeps.
 */
export function sortForOverdraw(indices: Uint32Array, positions: Float32Array): Uint32Array {
  const starts = runStarts(indices, positions.length / 3);
  const runs = starts.map((start, i) => measure(indices, positions, start, starts[i + 1] ?? indices.length));
  const area = runs.reduce((sum, run) => sum + run.area, 0);
  const middle = [0, 1, 2].map((axis) => runs.reduce((sum, run) => sum + run.centre[axis], 0) / area);
  const ranked = runs.map((run) => {
    const reach = run.normal.reduce((sum, n, axis) => sum + n * (run.centre[axis] / run.area - middle[axis]), 0);
    return { run, reach: reach / Math.hypot(...run.normal) || 0 };
  });
  const sorted = new Uint32Array(indices.length);
  let write = 0;
  for (const { run } of ranked.sort((a, b) => b.reach - a.reach)) {
    sorted.set(indices.subarray(run.start, run.end), write);
    write += run.end - run.start;
  }
  return sorted;
}

/** Where the order can be cut cheaply: at triangles that find little of use in the cache anyway. */
function runStarts(indices: Uint32Array, vertexCount: number): number[] {
  const loadedAt = new Uint32Array(vertexCount);
  const starts = [0];
  let clock = CACHE_SIZE + 1;
  for (let corner = 0; corner < indices.length; corner += 3) {
    const before = clock;
    for (let i = corner; i < corner + 3; i++) {
      if (clock - loadedAt[indices[i]] > CACHE_SIZE) loadedAt[indices[i]] = clock++;
    }
    const misses = clock - before;
    const length = (corner - starts[starts.length - 1]) / 3;
    if (length > 0 && misses >= (length < LONG_RUN ? 3 : 2)) starts.push(corner);
  }
  return starts;
}

function measure(indices: Uint32Array, positions: Float32Array, start: number, end: number): Run {
  const run = { start, end, centre: [0, 0, 0], normal: [0, 0, 0], area: 0 };
  const normal = new Float64Array(3);
  for (let corner = start; corner < end; corner += 3) {
    const a = indices[corner] * 3;
    const b = indices[corner + 1] * 3;
    const c = indices[corner + 2] * 3;
    const area = triangleNormal(positions, a, b, c, normal);
    for (let axis = 0; axis < 3; axis++) {
      run.normal[axis] += normal[axis];
      run.centre[axis] += ((positions[a + axis] + positions[b + axis] + positions[c + axis]) * area) / 3;
    }
    run.area += area;
  }
  return run;
}
