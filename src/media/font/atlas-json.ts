// The layout that msdf-atlas-gen writes, in ems with Y up. `pages` and a glyph's `page` are additions.
import type { BakedFont, BakedGlyph } from './bake.ts';

const rounded = (_key: string, value: unknown) => (typeof value === 'number' ? Math.round(value * 1e7) / 1e7 : value);

export function writeAtlasJson(font: BakedFont, name: string, pageFiles: string[]): string {
  const { style, size, range } = font;
  const [{ width, height }] = font.pages;
  const bounds = (glyph: BakedGlyph) => ({
    planeBounds: {
      left: glyph.left / size,
      bottom: (glyph.top - glyph.height) / size,
      right: (glyph.left + glyph.width) / size,
      top: glyph.top / size,
    },
    atlasBounds: {
      left: glyph.x,
      bottom: height - glyph.y - glyph.height,
      right: glyph.x + glyph.width,
      top: height - glyph.y,
    },
    page: glyph.page,
  });
  const kind =
    style === 'bitmap' ? { type: 'softmask' } : { type: style, distanceRange: range, distanceRangeMiddle: 0 };
  const layout = {
    atlas: { ...kind, size, width, height, yOrigin: 'bottom' },
    name,
    pages: pageFiles,
    metrics: { emSize: 1, ...font.metrics },
    glyphs: font.glyphs.map((glyph) => ({
      unicode: glyph.codePoint,
      advance: glyph.advance,
      ...(glyph.width > 0 && bounds(glyph)),
    })),
    kerning: font.kerning.map(({ first, second, advance }) => ({ unicode1: first, unicode2: second, advance })),
  };
  return `${JSON.stringify(layout, rounded)}\n`;
}
