/** Writes the cross product of two edges into `normal` and returns its length. `a`, `b` and `c` are array offsets. */
export function triangleNormal(positions: Float32Array, a: number, b: number, c: number, normal: Float64Array): number {
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  normal[0] = uy * vz - uz * vy;
  normal[1] = uz * vx - ux * vz;
  normal[2] = ux * vy - uy * vx;
  return Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
}

/** Scales the first three components of each element to unit length, in place. One with no direction becomes +Z. */
export function normalizeVectors(vectors: Float32Array, width = 3): Float32Array {
  for (let at = 0; at < vectors.length; at += width) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);
    const usable = length > 0 && length < Number.POSITIVE_INFINITY;
    vectors[at] = usable ? vectors[at] / length : 0;
    vectors[at + 1] = usable ? vectors[at + 1] / length : 0;
    vectors[at + 2] = usable ? vectors[at + 2] / length : 1;
  }
  return vectors;
}
