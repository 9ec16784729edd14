import { KilnError, messageOf } from '../../base/errors.ts';
import { composePage } from '../atlas/compose.ts';
import { longestSide, type PackOptions, packRectangles } from '../atlas/pack-rectangles.ts';
import type { Image8 } from '../image/image.ts';
import { nameCharacters, needsInk } from './charset.ts';
import { type KerningPair, kerningOf } from './kerning.ts';
import type { GlyphImage, GlyphJob, GlyphStyle } from './render-glyph.ts';
import { type FontMetrics, metricsOf, outlineOf, type Typeface } from './typeface.ts';

export interface BakeOptions {
  style: GlyphStyle;
  /** Pixels per em. */
  size: number;
  /** The span of distances, in pixels, that 0 to 255 stands for. */
  range: number;
  kerning: boolean;
  packing: Omit<PackOptions, 'rotate'>;
}

/** All but `advance` are in pixels. A blank glyph has no width or height. */
export interface BakedGlyph {
  codePoint: number;
  /** In ems. */
  advance: number;
  /** The cell's top left corner from the glyph's origin, with Y up. */
  left: number;
  top: number;
  width: number;
  height: number;
  /** The cell's top left corner on its page, with Y down. */
  page: number;
  x: number;
  y: number;
}

export interface BakedFont extends Pick<BakeOptions, 'style' | 'size' | 'range'> {
  metrics: FontMetrics;
  /** In the order of the code points given. */
  glyphs: BakedGlyph[];
  kerning: KerningPair[];
  /** All of one size, and clear between cells. */
  pages: Image8[];
  /** The code points that no typeface has. */
  missing: number[];
}

interface FoundGlyph {
  codePoint: number;
  typeface: Typeface;
  glyph: number;
  outline: Float32Array;
}

const MAX_PIXELS = 2 ** 28;

/** A colour emoji has a glyph but no outline, so it counts as lacking. */
function findGlyph(typefaces: Typeface[], codePoint: number): FoundGlyph | undefined {
  for (const typeface of typefaces) {
    const glyph = typeface.font.nominalGlyph(codePoint);
    if (!glyph) continue;
    const outline = outlineOf(typeface, glyph);
    if (outline.length > 0 || !needsInk(codePoint)) return { codePoint, typeface, glyph, outline };
  }
  return undefined;
}

/**
 * Draws characters onto pages. Each comes from the first typeface that has it; the metrics are the first one's.
 * `render` is `renderGlyph`, or something that caches it and spreads it over threads.
 */
export async function bakeFont(
  typefaces: Typeface[],
  codePoints: number[],
  { style, size, range, kerning: kerns, packing: packOptions }: BakeOptions,
  render: (job: GlyphJob) => GlyphImage | Promise<GlyphImage>,
): Promise<BakedFont> {
  const matches = codePoints.map((codePoint) => findGlyph(typefaces, codePoint));
  const found = matches.filter((match) => match !== undefined);
  const missing = codePoints.filter((_, index) => !matches[index]);
  if (!found.some(({ outline }) => outline.length > 0)) {
    throw new KilnError(`the font draws none of the characters asked for: ${nameCharacters(codePoints)}`);
  }
  if (found.length * (size + range) ** 2 > MAX_PIXELS) {
    throw new KilnError(`${found.length} glyphs of ${size} pixels are too many; lower size, or use fewer characters`);
  }

  const draw = async ({ codePoint, typeface, outline }: FoundGlyph) => {
    try {
      const image = await render({ outline, scale: size / typeface.unitsPerEm, style, range });
      if (Math.max(image.width, image.height) <= longestSide(packOptions)) return image;
      throw new KilnError(`${image.width}×${image.height} pixels do not fit a page; raise max_size or lower size`);
    } catch (cause) {
      throw new KilnError(`cannot draw ${nameCharacters([codePoint])}: ${messageOf(cause)}`, { cause });
    }
  };
  const kern = async (typeface: Typeface) =>
    kerningOf(
      typeface,
      found.filter((glyph) => glyph.typeface === typeface).map(({ codePoint }) => codePoint),
    );
  const [images, pairs] = await Promise.all([
    Promise.all(found.map(draw)),
    Promise.all(kerns ? typefaces.map(kern) : []),
  ]);

  const { pages: sizes, placements } = packRectangles(images, packOptions);
  // Both descriptor formats state one size for every page.
  const pageSize = {
    width: Math.max(...sizes.map(({ width }) => width)),
    height: Math.max(...sizes.map(({ height }) => height)),
  };
  const packing = { pages: sizes.map(() => pageSize), placements };
  return {
    style,
    size,
    range,
    metrics: metricsOf(typefaces[0]),
    glyphs: found.map(({ codePoint, typeface, glyph }, index) => {
      const { left, top, width, height } = images[index];
      const { page, x, y } = placements[index];
      const advance = typeface.font.glyphHAdvance(glyph) / typeface.unitsPerEm;
      return { codePoint, advance, left, top, width, height, page, x, y };
    }),
    kerning: pairs.flat().sort((a, b) => a.first - b.first || a.second - b.second),
    pages: sizes.map((_, page) => composePage(images, packing, page)),
    missing,
  };
}
