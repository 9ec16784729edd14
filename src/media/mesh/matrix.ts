/** 4×4, column by column, as in glTF. */
export type Matrix = readonly number[];
type Vector = ArrayLike<number>;

export interface Pose {
  translation: number[];
  /** A quaternion: x, y, z, w. */
  rotation: number[];
  scale: number[];
}

export const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const REST_POSE: Pose = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

/** `a × b`: applies `b` first. */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const product: number[] = [];
  for (let column = 0; column < 16; column += 4) {
    for (let row = 0; row < 4; row++) {
      product.push(
        a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3],
      );
    }
  }
  return product;
}

export function compose(pose: Partial<Pose>): Matrix {
  const [x, y, z, w] = pose.rotation ?? REST_POSE.rotation;
  const [sx, sy, sz] = pose.scale ?? REST_POSE.scale;
  const [tx, ty, tz] = pose.translation ?? REST_POSE.translation;
  // biome-ignore format: one column a line
  return [
    (1 - 2 * (y * y + z * z)) * sx, 2 * (x * y + z * w) * sx, 2 * (x * z - y * w) * sx, 0,
    2 * (x * y - z * w) * sy, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z + x * w) * sy, 0,
    2 * (x * z + y * w) * sz, 2 * (y * z - x * w) * sz, (1 - 2 * (x * x + y * y)) * sz, 0,
    tx, ty, tz, 1,
  ];
}

/** Shear is lost. A mirror becomes a negative X scale. */
export function decompose(m: Matrix): Pose {
  const scale = [0, 4, 8].map((column) => Math.hypot(m[column], m[column + 1], m[column + 2]));
  if (determinant(m) < 0) scale[0] = -scale[0];
  const at = (row: number, column: number) => m[column * 4 + row] / (scale[column] || 1);
  const [xx, yy, zz] = [at(0, 0), at(1, 1), at(2, 2)];
  // Each is the quaternion times one of its own components; the largest of those is the best conditioned.
  const multiples = [
    [1 + xx - yy - zz, at(0, 1) + at(1, 0), at(0, 2) + at(2, 0), at(2, 1) - at(1, 2)],
    [at(0, 1) + at(1, 0), 1 - xx + yy - zz, at(1, 2) + at(2, 1), at(0, 2) - at(2, 0)],
    [at(0, 2) + at(2, 0), at(1, 2) + at(2, 1), 1 - xx - yy + zz, at(1, 0) - at(0, 1)],
    [at(2, 1) - at(1, 2), at(0, 2) - at(2, 0), at(1, 0) - at(0, 1), 1 + xx + yy + zz],
  ];
  const best = multiples[[0, 1, 2].reduce((a, b) => (multiples[b][b] > multiples[a][a] ? b : a), 3)];
  const length = Math.hypot(...best);
  return { translation: m.slice(12, 15), rotation: best.map((value) => value / length), scale };
}

/** Negative for a matrix that mirrors, which turns triangles inside out. */
export function determinant(m: Matrix): number {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) + m[8] * (m[1] * m[6] - m[2] * m[5]);
}

/** The inverse transpose, without translation: what transforms normals. */
export function normalMatrix(m: Matrix): Matrix {
  const scale = 1 / (determinant(m) || 1);
  const cross = (a: number, b: number) => [
    (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]) * scale,
    (m[a + 2] * m[b] - m[a] * m[b + 2]) * scale,
    (m[a] * m[b + 1] - m[a + 1] * m[b]) * scale,
    0,
  ];
  return [...cross(4, 8), ...cross(8, 0), ...cross(0, 4), 0, 0, 0, 1];
}

/** For affine matrices. */
export function invert(m: Matrix): Matrix {
  const n = normalMatrix(m);
  const linear = [n[0], n[4], n[8], 0, n[1], n[5], n[9], 0, n[2], n[6], n[10], 0, 0, 0, 0, 1];
  return multiply(linear, compose({ translation: [-m[12], -m[13], -m[14]] }));
}

/** Transforms x, y, z triples. With `w` 0 they are directions, which translation does not move. */
export function transformVectors(m: Matrix, vectors: Vector, w: 0 | 1 = 1): Float32Array {
  const result = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += 3) {
    for (let row = 0; row < 3; row++) {
      result[at + row] =
        m[row] * vectors[at] + m[row + 4] * vectors[at + 1] + m[row + 8] * vectors[at + 2] + m[row + 12] * w;
    }
  }
  return result;
}
