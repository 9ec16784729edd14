import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { bakeFont } from '../../../src/media/font/bake.ts';
import { toWoff2 } from '../../../src/media/font/font-file.ts';
import { VERB } from '../../../src/media/font/outline.ts';
import { renderGlyph } from '../../../src/media/font/render-glyph.ts';
import { openTypeface } from '../../../src/media/font/typeface.ts';
import { mutate, seeded } from '../../support/random.js';
import { blob, box, buildFont, buildWoff } from './build-font.js';
import { sampleField } from './sample-field.js';

/** Polygons, in pixels. */
function render(contours, style = 'msdf') {
  const outline = contours.flatMap((points) =>
    points.flatMap((point, index) => [index ? VERB.line : VERB.move, ...point]),
  );
  const image = renderGlyph({ outline: new Float32Array(outline), scale: 1, style, range: 4 });
  const distanceAt = (x, y) => (sampleField(image, x - image.left, image.top - y) / 255 - 0.5) * 4;
  return { ...image, distanceAt };
}

test('MSDF keeps a corner that a plain distance field rounds off', () => {
  const square = [box(0, 0, 10, 10)];
  expect(render(square).distanceAt(9.95, 9.95)).toBeCloseTo(0.05, 1);
  expect(render(square).distanceAt(10.1, 9.9)).toBeCloseTo(-0.1, 1);
  expect(render(square, 'sdf').distanceAt(9.95, 9.95)).toBeLessThan(-0.1);
});

test("MTSDF's alpha is the true distance", () => {
  const { data, width } = render([box(0, 0, 10, 10)], 'mtsdf');
  const outsideCorner = (width + 1) * 4;
  expect(data[outsideCorner + 3]).toBe(Math.round(127.5 - (Math.SQRT1_2 * 255) / 4));
});

test.each([
  ['overlap', [box(0, 0, 12, 10), box(8, 0, 20, 10)]],
  ['abut', [box(0, 0, 10, 10), box(10, 0, 20, 10)]],
  ['are doubled', [box(0, 0, 20, 10), box(0, 0, 20, 10)]],
  ['are nested', [box(0, 0, 20, 10), box(4, 3, 16, 7)]],
  ['run the other way', [box(0, 0, 20, 10).reverse()]],
])('contours that %s give the field of their union', (_, contours) => {
  const [whole, parts] = [render([box(0, 0, 20, 10)]), render(contours)];
  for (let x = -1; x <= 21; x += 0.5) {
    for (let y = -1; y <= 11; y += 0.5) expect(parts.distanceAt(x, y)).toBeCloseTo(whole.distanceAt(x, y), 1);
  }
});

test('a contour that runs against its surround is a hole', () => {
  const { distanceAt } = render([box(0, 0, 20, 20), box(6, 6, 14, 14).reverse()]);
  expect([distanceAt(3, 10), distanceAt(7, 10)].map(Math.round)).toEqual([2, -1]);
});

test('random crossing strokes have no specks or holes', () => {
  const random = seeded(5);
  for (let round = 0; round < 40; round++) {
    const strokes = Array.from({ length: 4 }, () => {
      const [x, y] = [random.below(40) / 2, random.below(40) / 2];
      return [x, y, x + 3 + random.below(30) / 2, y + 3 + random.below(30) / 2];
    });
    const image = render(strokes.map((stroke) => box(...stroke)));
    const covers = (x, y, margin) =>
      strokes.some(([l, b, r, t]) => x > l - margin && x < r + margin && y > b - margin && y < t + margin);
    const wrong = [];
    for (let x = image.left + 0.6; x < image.left + image.width - 0.6; x += 0.23) {
      for (let y = image.top - image.height + 0.6; y < image.top - 0.6; y += 0.23) {
        if (image.distanceAt(x, y) > 0 ? !covers(x, y, 0.6) : covers(x, y, -0.6)) wrong.push([round, x, y]);
      }
    }
    expect(wrong).toEqual([]);
  }
});

test('a scribble that crosses itself without end is refused', () => {
  const random = seeded(4);
  expect(() => render([Array.from({ length: 5000 }, () => [random() * 40, random() * 40])])).toThrow('too intricate');
});

test('a bitmap is white, with the covered share in alpha, counted once where contours overlap', () => {
  const { data, width } = render([box(0, 0, 2.25, 1), box(1, 0, 2.25, 1)], 'bitmap');
  const row = [...data.subarray(width * 4, width * 8)];
  expect(row.filter((_, at) => at % 4 === 3)).toEqual([0, 255, 255, 64, 0]);
  expect(new Set(row.filter((_, at) => at % 4 < 3))).toEqual(new Set([255]));
});

test('a damaged font is baked or refused by name', async () => {
  const shapes = { A: [box(100, 0, 900, 700), blob(300, 200, 700, 500).reverse()], V: [blob(0, 0, 800, 800)] };
  const options = { kerning: { AV: -80 } };
  const baking = { style: 'msdf', size: 16, range: 4, kerning: true, packing: { maxSize: 256 } };
  const random = seeded(1);
  let refused = 0;
  for (const font of [
    buildFont(shapes, options),
    buildWoff(shapes, { ...options, legacyKerning: true }),
    await toWoff2(buildFont(shapes, options)),
  ]) {
    for (let round = 0; round < 120; round++) {
      try {
        await bakeFont([await openTypeface(mutate(font, random))], [65, 86], baking, renderGlyph);
      } catch (error) {
        expect(error).toBeInstanceOf(KilnError);
        refused++;
      }
    }
  }
  expect(refused).toBeGreaterThan(100);
});
