import * as v from 'valibot';
import { KilnError } from '../../base/errors.ts';
import type { BakedFont, BakedGlyph } from '../../media/font/bake.ts';
import { encodePng } from '../../media/image/png.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { bakeAsset } from '../../plugins/font/bake-asset.ts';
import { fontSettings } from '../../plugins/font/settings.ts';
import { FONT_FOLDER, flatName } from './names.ts';
import type { FbfontSettings } from './settings.ts';

/** The engine's `distanceRange` reaches this far on each side of the outline. */
const DISTANCE_RANGE = 4;
const GUTTER = 2;
const NO_BOUNDS = { left: 0, bottom: 0, right: 0, top: 0 };

/** The plane is in ems with Y up, and the atlas in pixels with Y down. The engine needs both, even for a space. */
function boundsOf({ left, top, width, height, x, y }: BakedGlyph, size: number) {
  if (width === 0) return { planeBounds: NO_BOUNDS, atlasBounds: NO_BOUNDS };
  return {
    planeBounds: { left: left / size, bottom: (top - height) / size, right: (left + width) / size, top: top / size },
    atlasBounds: { left: x, bottom: y + height, right: x + width, top: y },
  };
}

function writeFbfont({ size, metrics, glyphs, pages }: BakedFont, image: string): string {
  const [{ width, height }] = pages;
  const { ascender, descender, lineHeight } = metrics;
  return JSON.stringify({
    atlas: { type: 'msdf', distanceRange: DISTANCE_RANGE, size, width, height, image },
    metrics: { emSize: 1, ascender, descender, lineHeight },
    glyphs: glyphs.map((glyph) => ({ unicode: glyph.codePoint, advance: glyph.advance, ...boundsOf(glyph, size) })),
  });
}

export async function cookFont(asset: Asset<FbfontSettings>, context: Context): Promise<void> {
  const { size, max_size, keep_source } = asset.settings;
  const packing = { maxSize: max_size, padding: GUTTER, border: GUTTER, powerOfTwo: true, square: true };
  const options = { style: 'msdf', size, range: 2 * DISTANCE_RANGE, kerning: false, packing } as const;
  const baked = await bakeAsset(asset.bytes, v.parse(fontSettings, asset.settings), options, context);
  if (baked.pages.length > 1) {
    const remedy = 'raise max_size, lower size, or use fewer characters';
    throw new KilnError(`the glyphs need ${baked.pages.length} pages, and an .fbfont has one; ${remedy}`);
  }
  const name = flatName(asset);
  context.emit(`/${FONT_FOLDER}/${name}.fbfont`, writeFbfont(baked, `${name}.png`));
  context.emit(`/${FONT_FOLDER}/${name}.png`, await encodePng(baked.pages[0]));
  if (keep_source) context.emit(asset.name, asset.bytes);
  context.describe({ format: 'fbfont', size, glyphs: baked.glyphs.length });
}
