import { expect, test } from 'vitest';
import { composePage } from '../../../src/media/atlas/compose.ts';
import { packRectangles } from '../../../src/media/atlas/pack-rectangles.ts';
import { seeded } from '../../support/random.js';

const randomSizes = (random, count, longest) =>
  Array.from({ length: count }, () => ({ width: 1 + random.below(longest), height: 1 + random.below(longest) }));

test('rectangles stay apart and inside their pages, under any options', () => {
  const random = seeded(1);
  for (let round = 0; round < 200; round++) {
    const options = {
      maxSize: 70 + random.below(200),
      padding: random.below(4),
      border: random.below(3),
      rotate: random() < 0.5,
      powerOfTwo: random() < 0.3,
      square: random() < 0.3,
      multiple: random.pick([1, 4]),
    };
    const sizes = randomSizes(random, random.below(60), 60);
    const { pages, placements } = packRectangles(sizes, options);
    for (const side of pages.flatMap(({ width, height }) => [width, height])) {
      expect(side).toBeLessThanOrEqual(options.maxSize);
      expect(side % options.multiple).toBe(0);
      if (options.powerOfTwo) expect(side & (side - 1)).toBe(0);
    }
    if (options.square) expect(pages.filter(({ width, height }) => width !== height)).toEqual([]);
    const boxes = placements.map(({ page, x, y, rotated }, index) => {
      const { width, height } = sizes[index];
      return { page, x, y, right: x + (rotated ? height : width), bottom: y + (rotated ? width : height) };
    });
    const margin = ({ page, x, y, right, bottom }) =>
      Math.min(x, y, pages[page].width - right, pages[page].height - bottom);
    const gap = (a, b) => Math.max(a.x - b.right, b.x - a.right, a.y - b.bottom, b.y - a.bottom);
    const crowds = (a) => boxes.some((b) => a !== b && a.page === b.page && gap(a, b) < options.padding);
    expect(boxes.filter((box) => margin(box) < options.border || crowds(box))).toEqual([]);
    if (!options.rotate) expect(placements.filter(({ rotated }) => rotated)).toEqual([]);
  }
});

test('many rectangles fill over 90% of their page', () => {
  const sizes = randomSizes(seeded(2), 3000, 64);
  const { pages } = packRectangles(sizes, { maxSize: 4096 });
  expect(pages).toHaveLength(1);
  const used = sizes.reduce((sum, { width, height }) => sum + width * height, 0);
  expect(used / (pages[0].width * pages[0].height)).toBeGreaterThan(0.9);
});

test('a rectangle as large as the page fits despite padding, and a larger one is refused', () => {
  const options = { maxSize: 64, padding: 2 };
  expect(packRectangles([{ width: 64, height: 64 }], options).pages).toEqual([{ width: 64, height: 64 }]);
  expect(() => packRectangles([{ width: 65, height: 1 }], options)).toThrow('65×1');
});

test('a rotated image turns clockwise, and extruding repeats its edges', () => {
  const image = { width: 2, height: 1, data: Uint8Array.of(1, 0, 0, 0, 2, 0, 0, 0) };
  const packing = { pages: [{ width: 3, height: 4 }], placements: [{ page: 0, x: 0, y: 0, rotated: true }] };
  const reds = composePage([image], packing, 0, 1).data.filter((_, index) => index % 4 === 0);
  expect([...reds]).toEqual([1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]);
});

test('a group shares a page, and the pages are still well filled', () => {
  const sizes = randomSizes(seeded(3), 2000, 40).map((size, index) => ({
    ...size,
    group: index % 4 ? index >> 3 : undefined,
  }));
  const { pages, placements } = packRectangles(sizes, { maxSize: 256 });
  const groupsOnPages = sizes.flatMap(({ group }, index) => (group >= 0 ? `${group} ${placements[index].page}` : []));
  expect(new Set(groupsOnPages).size).toBe(250);
  const used = sizes.reduce((sum, { width, height }) => sum + width * height, 0);
  expect(used / (pages.length * 256 * 256)).toBeGreaterThan(0.8);
});
