import * as harfbuzz from 'harfbuzzjs';
import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { toSfnt } from './font-file.ts';
import { VERB } from './outline.ts';

/** Values of a variable font's axes, by tag: `{ wght: 700 }`. */
export type Axes = Record<string, number>;

/** A font, at one setting of its axes. */
export interface Typeface {
  font: harfbuzz.Font;
  /** HarfBuzz rounds to whole units, so these are much finer than the font's own. */
  unitsPerEm: number;
}

/** In ems, with Y up. */
export interface FontMetrics {
  lineHeight: number;
  ascender: number;
  descender: number;
  underlineY: number;
  underlineThickness: number;
}

const UNIT_DIVISIONS = 64;

/** Axes that the font lacks are ignored. */
export async function openTypeface(bytes: Uint8Array, axes: Axes = {}): Promise<Typeface> {
  const sfnt = await toSfnt(bytes);
  const face = new harfbuzz.Face(new harfbuzz.Blob(sfnt));
  const font = new harfbuzz.Font(face);
  const unitsPerEm = face.upem * UNIT_DIVISIONS;
  font.setScale(unitsPerEm, unitsPerEm);
  const variations = Object.entries(axes).map(([tag, value]) => new harfbuzz.Variation(tag, value));
  if (variations.length > 0) font.setVariations(variations);
  return { font, unitsPerEm };
}

export function checkAxes({ font }: Typeface, axes: Axes): void {
  const known = font.face.getAxisInfos();
  for (const [tag, value] of Object.entries(axes)) {
    if (!Object.hasOwn(known, tag)) {
      const others = Object.keys(known).join(', ');
      throw new KilnError(`the font has no "${tag}" axis; ${others ? `it has ${others}` : 'it is not variable'}`);
    }
    const { min, max } = known[tag];
    if (value < min || value > max)
      throw new KilnError(`the "${tag}" axis runs from ${min} to ${max}, not to ${value}`);
  }
}

export function metricsOf({ font, unitsPerEm }: Typeface): FontMetrics {
  const { ascender, descender, lineGap } = font.hExtents();
  const thickness = font.getMetricPositionWithFallback(harfbuzz.MetricsTag.UNDERLINE_SIZE);
  const underlineTop = font.getMetricPositionWithFallback(harfbuzz.MetricsTag.UNDERLINE_OFFSET);
  return {
    lineHeight: (ascender - descender + lineGap) / unitsPerEm,
    ascender: ascender / unitsPerEm,
    descender: descender / unitsPerEm,
    underlineY: (underlineTop - thickness / 2) / unitsPerEm,
    underlineThickness: thickness / unitsPerEm,
  };
}

const recorder = once(() => {
  const values: number[] = [];
  const pen = new harfbuzz.DrawFuncs();
  pen.setMoveToFunc((x, y) => values.push(VERB.move, x, y));
  pen.setLineToFunc((x, y) => values.push(VERB.line, x, y));
  pen.setQuadraticToFunc((cx, cy, x, y) => values.push(VERB.quadratic, cx, cy, x, y));
  pen.setCubicToFunc((ax, ay, bx, by, x, y) => values.push(VERB.cubic, ax, ay, bx, by, x, y));
  return { pen, values };
});

export function outlineOf({ font }: Typeface, glyph: number): Float32Array {
  const { pen, values } = recorder();
  values.length = 0;
  font.drawGlyph(glyph, pen);
  return new Float32Array(values);
}
