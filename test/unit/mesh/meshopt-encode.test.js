import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import { expect, test } from 'vitest';
import { bytesOf } from '../../../src/base/bytes.ts';
import { compact } from '../../../src/media/mesh/geometry.ts';
import { compress } from '../../../src/media/mesh/gltf/meshopt-encode.ts';
import { stripOrder } from '../../../src/media/mesh/strips.ts';
import { wavyGrid } from '../../support/model.js';
import { seeded } from '../../support/random.js';

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);

const random = seeded(7);
const { below } = random;

/** Compresses with Kiln, and decodes with meshoptimizer. */
function roundTrip(pieces, count, stride, mode, Type = Uint8Array) {
  const packed = compress(pieces, count, { stride, mode });
  const decoded = new Uint8Array(count * stride);
  MeshoptDecoder.decodeGltfBuffer(decoded, count, stride, packed, mode, pieces[0].filter?.name);
  return { size: packed.length, decoded: new Type(decoded.buffer) };
}

const librarySize = (array, count, stride, mode) =>
  MeshoptEncoder.encodeGltfBuffer(bytesOf(array), count, stride, mode).length;

/** Each triangle as text that is the same however its corners are rotated. */
function trianglesOf(indices) {
  return Array.from({ length: indices.length / 3 }, (_, triangle) => {
    const [a, b, c] = indices.subarray(triangle * 3);
    return [`${a} ${b} ${c}`, `${b} ${c} ${a}`, `${c} ${a} ${b}`].sort()[0];
  });
}

function meshOf(indices, vertexCount) {
  const attributes = { POSITION: { array: new Float32Array(vertexCount * 3), type: 'VEC3' } };
  return { mode: 4, indices: Uint32Array.from(indices), attributes, targets: [] };
}

test("attributes decode exactly, from as few bytes as meshoptimizer's", () => {
  for (const stride of [4, 12, 36, 64, 256]) {
    for (const count of [1, 15, 16, 17, 33, 224, 257, 3000]) {
      for (const spread of [1, 3, 5, 18, 40, 256]) {
        const array = Uint8Array.from({ length: count * stride }, (_, at) => (at % stride) * 37 + below(spread));
        const { size, decoded } = roundTrip([{ array }], count, stride, 'ATTRIBUTES');
        expect(Buffer.compare(decoded, array), `${count} of ${stride} bytes`).toBe(0);
        expect(size).toBe(librarySize(array, count, stride, 'ATTRIBUTES'));
      }
    }
  }
});

test('any triangles decode in their order and winding, degenerate and repeated ones too', () => {
  for (const vertexCount of [1, 3, 5, 20, 60, 0xffff, 2 ** 31]) {
    const Type = vertexCount > 0xffff ? Uint32Array : Uint16Array;
    for (const fresh of [0, 0.3, 0.9]) {
      // Three primitives, each of which mixes vertices in order of first use with others.
      const pieces = [300, 3, 1500].map((length) => {
        let next = 0;
        return { array: Type.from({ length }, () => (random() < fresh ? next++ : below(vertexCount))) };
      });
      const all = Type.from(pieces.flatMap(({ array }) => [...array]));
      const { decoded } = roundTrip(pieces, all.length, Type.BYTES_PER_ELEMENT, 'TRIANGLES', Type);
      expect(trianglesOf(decoded)).toEqual(trianglesOf(all));
    }
  }
});

test('the indices of lines and points decode exactly', () => {
  const runs = Uint32Array.from({ length: 999 }, (_, i) => (i % 2 ? 70_000 + i : i));
  const scattered = Uint32Array.from({ length: 999 }, () => below(2 ** 28));
  for (const array of [runs, scattered, Uint16Array.of(0xfffe), Uint16Array.of(5, 0, 900, 4, 901)]) {
    const stride = array.BYTES_PER_ELEMENT;
    const { size, decoded } = roundTrip([{ array }], array.length, stride, 'INDICES', array.constructor);
    expect(decoded).toEqual(array);
    expect(size).toBeLessThanOrEqual(librarySize(array, array.length, stride, 'INDICES') * 1.02);
  }
});

function unitVectors(width) {
  const axes = [0, 1, 2, 3].flatMap((axis) => [1, -1].map((sign) => [0, 1, 2, 3].map((i) => (i === axis) * sign)));
  const others = Array.from({ length: 500 }, () => [0, 1, 2, 3].map(() => random() - 0.5));
  const vectors = [...axes, ...others].map((vector) => vector.slice(0, width)).filter((vector) => vector.some(Boolean));
  return vectors.map((vector) => vector.map((value) => value / Math.hypot(...vector)));
}

test.each([
  [8, 4, Int8Array, 0.02],
  [12, 8, Int16Array, 0.002],
])('normals and tangents of %i bits point the same way, and keep their sign', (bits, stride, Type, tolerance) => {
  const one = 2 ** (stride * 2 - 1) - 1;
  for (const signs of [[[]], [[1], [-1]]]) {
    const vectors = unitVectors(3).map((vector, i) => [...vector, ...signs[i % signs.length]]);
    const piece = { array: Float32Array.from(vectors.flat()), filter: { name: 'OCTAHEDRAL', bits } };
    const { decoded } = roundTrip([piece], vectors.length, stride, 'ATTRIBUTES', Type);
    const errors = vectors.flatMap((vector, i) => vector.map((value, k) => Math.abs(decoded[i * 4 + k] / one - value)));
    expect(Math.max(...errors)).toBeLessThan(tolerance);
  }
});

test('quaternions decode to the same rotations', () => {
  const keys = unitVectors(4);
  const piece = { array: Float32Array.from(keys.flat()), filter: { name: 'QUATERNION', bits: 16 } };
  const { decoded } = roundTrip([piece], keys.length, 8, 'ATTRIBUTES', Int16Array);
  const apart = (key, i, sign) => Math.hypot(...key.map((value, k) => decoded[i * 4 + k] / 0x7fff - sign * value));
  expect(Math.max(...keys.map((key, i) => Math.min(apart(key, i, 1), apart(key, i, -1))))).toBeLessThan(0.0001);
});

test('pieces of one view each keep their own grid', () => {
  const pieces = [
    { array: Float32Array.of(-1.5, 0, 1024.25), filter: { name: 'EXPONENTIAL', exponent: -2 } },
    { array: Float32Array.of(64, -128, 0), filter: { name: 'EXPONENTIAL', exponent: 6 } },
  ];
  expect([...roundTrip(pieces, 2, 12, 'ATTRIBUTES', Float32Array).decoded]).toEqual([-1.5, 0, 1024.25, 64, -128, 0]);
});

test('strip order keeps every triangle of a fan, a soup and a degenerate mesh', () => {
  const fan = Array.from({ length: 500 }, (_, i) => [0, i + 1, i + 2]).flat();
  const soup = (vertexCount) => Array.from({ length: 1500 }, () => below(vertexCount));
  for (const indices of [[], fan, soup(502), soup(3), soup(1)]) {
    const mesh = meshOf(indices, 502);
    expect(trianglesOf(stripOrder(mesh)).sort()).toEqual(trianglesOf(mesh.indices).sort());
  }
});

test("a shuffled mesh in strip order compresses as well as in meshoptimizer's order", () => {
  const { indices } = wavyGrid(60);
  const shuffled = Array.from({ length: indices.length / 3 }, (_, i) => [random(), indices.slice(i * 3, i * 3 + 3)])
    .sort(([a], [b]) => a - b)
    .flatMap(([, corners]) => [...corners]);
  const mesh = meshOf(shuffled, 61 * 61);
  const ours = compact({ ...mesh, indices: stripOrder(mesh) }).indices;
  const theirs = mesh.indices.slice();
  MeshoptEncoder.reorderMesh(theirs, true, true);
  const { size } = roundTrip([{ array: ours }], ours.length, 4, 'TRIANGLES');
  expect(size).toBeLessThan(librarySize(theirs, theirs.length, 4, 'TRIANGLES') * 1.03);
});
