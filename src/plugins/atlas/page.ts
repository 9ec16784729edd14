import { once } from '../../base/once.ts';
import { blankPage, drawImage } from '../../media/atlas/compose.ts';
import type { Layout } from '../../media/atlas/layout.ts';
import type { Image8, Size } from '../../media/image/image.ts';
import { encodeBand, joinBands } from '../../media/image/png-bands.ts';
import type { PngBand } from '../../media/image/png-deflate.ts';
import type { Meta } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { consoleTexture } from '../console/plugin.ts';
import { writesPlainPng } from '../texture/choose-format.ts';
import { emitTexture } from '../texture/cook.ts';
import type { TextureSettings } from '../texture/settings.ts';
import type { LazySprite } from './sprites.ts';

export interface Page {
  size: Size;
  stored: Layout<LazySprite>['stored'];
  extrude: number;
}

const BAND_PIXELS = 2 ** 19;
/** How many bands are under way at once. Under `best` they are deflated by zlib, which has four threads. */
const LANES = { fast: 1, best: 4 };

/** Decodes the sprites if need be, and returns what draws them. */
async function prepareDrawing({ stored, extrude }: Page): Promise<(target: Image8) => Image8> {
  const images: Image8[] = [];
  for (const { sprite } of stored) images.push(await sprite.pixels());
  return (target) => {
    for (const [index, placed] of stored.entries()) drawImage(target, images[index], placed, extrude);
    return target;
  };
}

/** Cuts a page into full-width bands, each with the sprites that reach into it. */
function bandsOf({ size, stored, extrude }: Page): Page[] {
  const rows = Math.ceil(BAND_PIXELS / size.width);
  const bands = Array.from({ length: Math.ceil(size.height / rows) }, (_, band): Page => {
    return { size: { width: size.width, height: Math.min(rows, size.height - band * rows) }, stored: [], extrude };
  });
  for (const placed of stored) {
    const { width, height } = placed.sprite.kept;
    const bottom = placed.y + (placed.rotated ? width : height) + 2 * extrude;
    for (let band = Math.floor(placed.y / rows); band * rows < bottom; band++) {
      bands[band].stored.push({ ...placed, y: placed.y - band * rows });
    }
  }
  return bands;
}

/** Bands are cached by what they show. After an edit, only those that changed have their sprites decoded and deflated. */
export async function encodeInBands(page: Page, { effort }: TextureSettings, context: Context): Promise<Uint8Array> {
  const bands = bandsOf(page);
  const encoded: PngBand[] = [];
  const waiting = bands.entries();
  // Fresh memory for every band would cost as much as drawing it, so each lane reuses its own.
  const lane = async () => {
    const canvas = once(() => new Uint8Array(bands[0].size.width * bands[0].size.height * 4));
    for (const [index, band] of waiting) {
      const { size, stored, extrude } = band;
      const contents = stored.map(({ sprite, x, y, rotated }) => `${sprite.hash} ${x} ${y} ${rotated}`);
      encoded[index] = await context.remember({ band: contents, size, extrude, effort }, async () => {
        const draw = await prepareDrawing(band);
        const pixels = draw({
          ...size,
          data: canvas()
            .subarray(0, size.width * size.height * 4)
            .fill(0),
        });
        return encodeBand(pixels, { effort });
      });
    }
  };
  await Promise.all(Array.from({ length: LANES[effort] }, lane));
  return joinBands(page.size, encoded);
}

export async function emitPage(
  stem: string,
  page: Page,
  settings: TextureSettings,
  context: Context,
): Promise<{ files: { name: string }[]; meta: Meta }> {
  const forConsole = context.settings(consoleTexture);
  if (forConsole.texture_format !== 'none') {
    const image = (await prepareDrawing(page))(blankPage(page.size));
    return (await import('../console/cook.ts')).emitConsolePage(stem, image, forConsole, settings, context);
  }
  const source = writesPlainPng(settings)
    ? { bytes: await encodeInBands(page, settings, context), extension: '.png' }
    : (await prepareDrawing(page))(blankPage(page.size));
  const delicate = page.stored.some(({ sprite }) => sprite.delicate);
  return emitTexture(stem, source, settings, context, { keepSize: true, delicate });
}
