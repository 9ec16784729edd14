import { joinPath } from '../../base/paths.ts';
import { findAnimations } from '../../media/atlas/animations.ts';
import { layOutSprites } from '../../media/atlas/layout.ts';
import { longestSide } from '../../media/atlas/pack-rectangles.ts';
import { multiatlasJson, pageJson, type Sheet } from '../../media/atlas/sheet-json.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { compressionsOf } from '../texture/gpu-settings.ts';
import { texture } from '../texture/plugin.ts';
import { emitPage } from './page.ts';
import type { AtlasSettings } from './plugin.ts';
import { loadSprites } from './sprites.ts';

type AtlasAsset = Asset<AtlasSettings>;

const pageStem = (asset: AtlasAsset, page: number, scale: number) =>
  `${asset.name}-${page}${scale === 1 ? '' : `@${scale}x`}`;

/** The first page's file leads to all the others, so it is written last, when their final names are known. */
function emitDescriptions(asset: AtlasAsset, sheet: Sheet, main: boolean, context: Context): string {
  const pages = sheet.images.map((_, page) => pageJson(sheet, page));
  const emit = (page: number, json: object) =>
    context.emit(`${pageStem(asset, page, sheet.scale)}.json`, JSON.stringify(json), { main: main && page === 0 });
  const others = pages.slice(1).map((json, index) => emit(index + 1, json));

  const listed = new Set(pages.flatMap(({ animations = {} }) => Object.keys(animations)));
  for (const name of sheet.animations.keys()) {
    if (listed.has(name)) continue;
    context.warn(`the animation "${name}" spans pages, so only the manifest lists it; raise [atlas] max_size`);
  }
  return emit(0, {
    ...pages[0],
    ...(others.length > 0 && { meta: { ...pages[0].meta, related_multi_packs: others } }),
    ...((others.length > 0 || asset.settings.multiatlas) && { textures: multiatlasJson(pages) }),
  });
}

export async function cookAtlas(asset: AtlasAsset, context: Context): Promise<void> {
  const { max_size, padding, extrude, rotate, power_of_two, square } = asset.settings;
  const pageSettings = context.settings(texture);
  const scales = (asset.settings.scales ?? pageSettings.scales).toSorted((a, b) => Number(b === 1) - Number(a === 1));
  // WebGL and Direct3D refuse a compressed texture whose sides are not multiples of 4.
  const multiple = compressionsOf(pageSettings).length > 0 ? 4 : 1;
  const options = { maxSize: max_size, padding, extrude, rotate, powerOfTwo: power_of_two, square, multiple };
  const recipe = { scales, texture: pageSettings, longestSide: longestSide(options) - 2 * extrude };
  const spritesByScale = await loadSprites(asset, recipe, context);
  const frames = spritesByScale[0].map(({ name }) => name);
  const animations = findAnimations(asset.settings.animations ? frames : [], asset.name);

  const sheets = [];
  for (const [index, scale] of scales.entries()) {
    const layout = layOutSprites(spritesByScale[index], animations, options);
    const pages = [];
    // One page at a time, which bounds memory and fixes the order of the files.
    for (const [page, size] of layout.pages.entries()) {
      const stored = layout.stored.filter((placed) => placed.page === page);
      pages.push(await emitPage(pageStem(asset, page, scale), { size, stored, extrude }, pageSettings, context));
    }
    const images = pages.map(({ files }) => files[0].name);
    const file = emitDescriptions(asset, { layout, scale, images, animations }, index === 0, context);
    const pageMeta = pages.map(({ meta }, page) => ({ file: joinPath(asset.folder, images[page]), ...meta }));
    sheets.push({ scale, file: joinPath(asset.folder, file), pages: pageMeta });
  }
  context.describe({
    frames,
    animations: Object.fromEntries(animations),
    pages: sheets[0].pages,
    ...(scales.some((scale) => scale !== 1) && { scales: sheets.map(({ scale, file }) => ({ scale, file })) }),
  });
}
