import { splitPath } from '../../base/paths.ts';
import { writeAtlasJson } from '../../media/font/atlas-json.ts';
import { writeBmFont } from '../../media/font/bmfont.ts';
import type { GlyphStyle } from '../../media/font/render-glyph.ts';
import type { Image8 } from '../../media/image/image.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { emitTexture } from '../texture/cook.ts';
import { texture } from '../texture/plugin.ts';
import type { TextureSettings } from '../texture/settings.ts';
import { bakeAsset } from './bake-asset.ts';
import type { FontSettings } from './settings.ts';

/** Whatever is set for other images, a page keeps its exact values. WebP would drop the colour under MTSDF's alpha. */
function pageSettings(settings: TextureSettings, style: GlyphStyle): TextureSettings {
  return {
    ...settings,
    output_format: settings.output_format === 'webp' && style !== 'mtsdf' ? 'webp' : 'png',
    lossless: true,
    reader: 'sheet',
    role: 'data',
    normal_map: false,
    alpha_cutoff: 0,
    alpha_bleed: false,
    premultiply: settings.premultiply && style === 'bitmap',
  };
}

/** Black is "far outside" to a shader, and a page with no alpha is smaller. */
function makeOpaque({ data }: Image8): void {
  for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
}

export async function cookAtlas(asset: Asset<FontSettings>, style: GlyphStyle, context: Context): Promise<void> {
  const { stem, settings } = asset;
  const { size, range, kerning } = settings;
  const packing = { maxSize: settings.max_size, padding: settings.padding, powerOfTwo: settings.power_of_two };
  const baked = await bakeAsset(asset.bytes, settings, { style, size, range, kerning, packing }, context);

  if (style === 'msdf' || style === 'sdf') baked.pages.forEach(makeOpaque);
  const forPages = pageSettings(context.settings(texture), style);
  const pageFiles: string[] = [];
  for (const [index, page] of baked.pages.entries()) {
    const pageStem = baked.pages.length === 1 ? stem : `${stem}-${index}`;
    pageFiles.push((await emitTexture(pageStem, page, forPages, context, { keepSize: true })).files[0].name);
  }
  // Engines look a font up by this name, and the weights of a family must not share one.
  const { stem: name } = splitPath(asset.path);
  context.emit(`${stem}.json`, writeAtlasJson(baked, name, pageFiles), { main: true });
  // More engines read the text form, but PixiJS only notices a distance field in XML.
  const bmfont = settings.bmfont === 'auto' ? (style === 'bitmap' ? 'text' : 'xml') : settings.bmfont;
  if (bmfont !== 'none') context.emit(`${stem}.fnt`, writeBmFont(baked, name, pageFiles, bmfont));
  const counts = { glyphs: baked.glyphs.length, pages: pageFiles.length };
  context.describe({ format: style, size, ...(style !== 'bitmap' && { range }), ...counts });
}
