import { expect, test } from 'vitest';
import { GrowingArray } from '../../../src/media/mesh/growing-array.ts';
import { generateNormals } from '../../../src/media/mesh/normals.ts';
import { drawingOrder } from '../../../src/media/mesh/optimize.ts';
import { sortForOverdraw } from '../../../src/media/mesh/overdraw.ts';
import { triangulatePolygon } from '../../../src/media/mesh/polygon.ts';
import { simplify } from '../../../src/media/mesh/simplify.ts';
import { generateTangents } from '../../../src/media/mesh/tangents.ts';
import { triangulate } from '../../../src/media/mesh/triangulate.ts';
import { weld } from '../../../src/media/mesh/weld.ts';
import { wavyGrid } from '../../support/model.js';
import { seeded } from '../../support/random.js';
import { TRIANGLE } from './fixtures.js';

const floats = (type, values) => ({ type, array: Float32Array.from(values) });
const geometry = (attributes, indices, targets = []) => ({
  mode: 4,
  attributes,
  targets,
  indices: Uint32Array.from(indices),
});
const inThrees = (values) => Array.from({ length: values.length / 3 }, (_, i) => [...values.slice(i * 3, i * 3 + 3)]);

test("tangents follow glTF's sign convention on both sides of a mirror seam", () => {
  // An upright image on the right triangle, and its mirror image on the left. They share the edge at x = 0.
  const { attributes, indices } = generateTangents(
    geometry(
      {
        POSITION: floats('VEC3', [...TRIANGLE, -1, 0, 0]),
        NORMAL: floats('VEC3', Array(4).fill([0, 0, 1]).flat()),
        TEXCOORD_0: floats('VEC2', [0, 1, 1, 1, 0, 0, 1, 1]),
      },
      [0, 1, 2, 0, 2, 3],
    ),
  );
  const tangents = [...indices].map((vertex) =>
    [...attributes.TANGENT.array.slice(vertex * 4, vertex * 4 + 4)].map((value) => value + 0),
  );
  // On both, cross(normal, tangent) * w points up the image, which is +Y.
  expect(tangents).toEqual([...Array(3).fill([1, 0, 0, 1]), ...Array(3).fill([-1, 0, 0, -1])]);
});

test('vertices that differ only in a morph target are not welded', () => {
  const attributes = { POSITION: floats('VEC3', [...TRIANGLE, ...TRIANGLE]) };
  const target = { POSITION: floats('VEC3', Array(18).fill(0).with(17, 1)) };
  expect([...weld(geometry(attributes, [0, 1, 2, 3, 4, 5], [target])).indices]).toEqual([0, 1, 2, 0, 1, 3]);
});

test('generated normals follow a morph target', () => {
  const foldUp = { POSITION: floats('VEC3', [0, 0, 0, 0, 0, 0, 0, -1, 1]) };
  const { attributes, targets } = generateNormals(
    geometry({ POSITION: floats('VEC3', TRIANGLE) }, [0, 1, 2], [foldUp]),
  );
  expect(inThrees(attributes.NORMAL.array)[0]).toEqual([0, 0, 1]);
  expect(inThrees(targets[0].NORMAL.array)[0]).toEqual([0, -1, -1]);
});

test('strips and fans keep their winding', () => {
  const listOf = (mode) => inThrees(triangulate({ ...geometry({}, [0, 1, 2, 3]), mode }).indices);
  expect(listOf(5)).toEqual([
    [0, 1, 2],
    [1, 3, 2],
  ]);
  expect(listOf(6)).toEqual([
    [0, 1, 2],
    [0, 2, 3],
  ]);
});

test('optimising keeps every triangle and cuts vertex cache misses', () => {
  const { positions, indices } = wavyGrid(40);
  const random = seeded(1);
  const shuffled = inThrees(indices)
    .map((corners) => [random(), corners])
    .sort(([a], [b]) => a - b)
    .flatMap(([, corners]) => corners);
  const before = geometry({ POSITION: floats('VEC3', positions) }, shuffled);
  const after = { ...before, indices: drawingOrder(before) };
  const trianglesOf = (mesh) => {
    const points = inThrees(mesh.attributes.POSITION.array);
    return inThrees(mesh.indices)
      .map((corners) => `${corners.map((vertex) => points[vertex])}`)
      .sort();
  };
  const missesPerTriangle = (mesh) => {
    const loaded = [];
    for (const vertex of mesh.indices) if (!loaded.slice(-16).includes(vertex)) loaded.push(vertex);
    return loaded.length / 3200;
  };
  expect(trianglesOf(after)).toEqual(trianglesOf(before));
  expect(missesPerTriangle(before)).toBeGreaterThan(2.5);
  expect(missesPerTriangle(after)).toBeLessThan(0.8);
});

test('of two layers that face one way, the outer is drawn first', () => {
  const positions = Float32Array.from([...TRIANGLE, ...TRIANGLE.map((value, i) => (i % 3 === 2 ? 1 : value))]);
  expect([...sortForOverdraw(Uint32Array.of(0, 1, 2, 3, 4, 5), positions)]).toEqual([3, 4, 5, 0, 1, 2]);
});

test('a concave polygon is covered exactly, with no triangle turned over', () => {
  const random = seeded(2);
  for (let round = 0; round < 200; round++) {
    const count = 5 + random.below(20);
    const outline = Array.from({ length: count }, (_, i) => {
      const [radius, angle] = [0.2 + random(), (i / count) * 2 * Math.PI];
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    });
    const area = (corners) =>
      corners.reduce(
        (sum, [x, y], i) =>
          sum + (x * corners.at(i + 1 - corners.length)[1] - y * corners.at(i + 1 - corners.length)[0]) / 2,
        0,
      );
    const triangles = new GrowingArray(Uint32Array);
    const positions = Float32Array.from(outline.flatMap(([x, y]) => [x, 3, y]));
    triangulatePolygon(positions, Uint32Array.from(outline.keys()), 0, count, triangles);
    const areas = inThrees(triangles.finish()).map((corners) => area(corners.map((corner) => outline[corner])));
    expect(Math.min(...areas)).toBeGreaterThan(-1e-6);
    expect(areas.reduce((sum, each) => sum + each)).toBeCloseTo(area(outline), 5);
  }
});

test('simplifying never joins two swatches of a palette texture in one triangle', () => {
  const { positions, indices } = wavyGrid(20);
  const points = inThrees(positions);
  // Stripes four quads wide take their colours from neighbouring texels.
  const uvs = [...indices.keys()].flatMap((corner) => [Math.floor((Math.floor(corner / 6) % 20) / 4) / 256, 0]);
  const corners = {
    POSITION: floats(
      'VEC3',
      [...indices].flatMap((vertex) => points[vertex]),
    ),
    TEXCOORD_0: floats('VEC2', uvs),
  };
  const mesh = weld(geometry(corners, indices.keys()));
  const triangles = inThrees(simplify(mesh, { ratio: 0.05, maxError: 1 }).indices);
  expect(triangles.length).toBeLessThan(80);
  const swatchesOf = (triangle) => new Set(triangle.map((vertex) => mesh.attributes.TEXCOORD_0.array[vertex * 2]));
  expect(triangles.filter((triangle) => swatchesOf(triangle).size > 1)).toEqual([]);
});
