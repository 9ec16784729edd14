import type { AssetDetail } from '../../protocol.ts';
import { getJson } from '../requests.ts';
import { fileBeside, loadPicture, type Picture } from './picture.ts';

type Bounds = { left: number; bottom: number; right: number; top: number };
type Glyph = { unicode: number; advance: number; planeBounds?: Bounds; atlasBounds?: Bounds; page?: number };

/** msdf-atlas-gen's JSON. */
interface Layout {
  atlas: { size: number; height: number; distanceRange?: number };
  pages: string[];
  metrics: { lineHeight: number; ascender: number };
  glyphs: Glyph[];
  kerning: { unicode1: number; unicode2: number; advance: number }[];
}

export interface BakedFont {
  layout: Layout;
  pages: Picture[];
  glyphs: Map<number, Glyph>;
  kerning: Map<string, number>;
}

const INK = [243, 235, 228];

export async function loadBakedFont({ files }: AssetDetail): Promise<BakedFont> {
  const layout = await getJson<Layout>(files[0].url);
  return {
    layout,
    pages: await Promise.all(layout.pages.map((name) => loadPicture(fileBeside(files, files[0], name)))),
    glyphs: new Map(layout.glyphs.map((glyph) => [glyph.unicode, glyph])),
    kerning: new Map(layout.kerning.map(({ unicode1, unicode2, advance }) => [`${unicode1} ${unicode2}`, advance])),
  };
}

/** Does what a game's shader would: the median of three distances gives each pixel's coverage. */
function shade({ data }: ImageData, rangeOnScreen: number | undefined): void {
  for (let at = 0; at < data.length; at += 4) {
    const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
    const median = Math.max(Math.min(red, green), Math.min(Math.max(red, green), blue));
    if (rangeOnScreen !== undefined) data[at + 3] = (median - 127.5) * Math.max(1, rangeOnScreen) + 127.5;
    data.set(INK, at);
  }
}

/** Sets one line of text from the baked pages. `size` is in CSS pixels. */
export function drawBakedText(canvas: HTMLCanvasElement, font: BakedFont, text: string, size: number): void {
  const { atlas, metrics } = font.layout;
  const em = size * devicePixelRatio;
  let pen = 0;
  const placed = [...text].flatMap((character, index, all) => {
    const glyph = font.glyphs.get(character.codePointAt(0) ?? 0);
    const x = pen + (font.kerning.get(`${all[index - 1]?.codePointAt(0)} ${glyph?.unicode}`) ?? 0);
    pen = x + (glyph?.advance ?? 0.5);
    return glyph ? [{ ...glyph, x }] : [];
  });
  [canvas.width, canvas.height] = [Math.ceil((pen + 0.5) * em), Math.ceil(metrics.lineHeight * em)];
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;

  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const cell = new OffscreenCanvas(1, 1).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  for (const { planeBounds: plane, atlasBounds: box, page = 0, x } of placed) {
    if (!plane || !box) continue;
    const [left, top] = [(x + plane.left) * em, (metrics.ascender - plane.top) * em];
    const [width, height] = [(plane.right - plane.left) * em, (plane.top - plane.bottom) * em];
    [cell.canvas.width, cell.canvas.height] = [Math.ceil(width) + 1, Math.ceil(height) + 1];
    const from = [box.left, atlas.height - box.top, box.right - box.left, box.top - box.bottom] as const;
    cell.drawImage(font.pages[page], ...from, left - Math.floor(left), top - Math.floor(top), width, height);
    const pixels = cell.getImageData(0, 0, cell.canvas.width, cell.canvas.height);
    shade(pixels, atlas.distanceRange && (atlas.distanceRange * em) / atlas.size);
    cell.putImageData(pixels, 0, 0);
    context.drawImage(cell.canvas, Math.floor(left), Math.floor(top));
  }
}
