import { globMatcher } from '../../base/glob.ts';
import { sortedJson } from '../../base/text.ts';
import { layOutSprites } from '../../media/atlas/layout.ts';
import { longestSide } from '../../media/atlas/pack-rectangles.ts';
import type { Manifest } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { encodeInBands } from '../../plugins/atlas/page.ts';
import { loadSprites } from '../../plugins/atlas/sprites.ts';
import type { TextureSettings } from '../../plugins/texture/settings.ts';
import { TEXTURE_DEFAULTS } from './cook-image.ts';
import { ATLAS_STEM } from './names.ts';
import type { SharedAtlasSettings } from './settings.ts';

/** The engine reads an image's stored numbers, with no colour profile, at 8 bits, from its first frame. */
const AS_STORED: TextureSettings = { ...TEXTURE_DEFAULTS, role: 'data', bit_depth: 8, frames: 'first' };

/** The share of a page that packing can be expected to fill. */
const FILL = 0.9;

interface Candidate {
  path: string;
  width: number;
  height: number;
}

/** Smallest first, as those gain most from sharing a texture. */
function fitting(images: Candidate[], side: number, margin: number): string[] {
  const area = ({ width, height }: Candidate) => (width + margin) * (height + margin);
  let room = side * side * FILL;
  const chosen: string[] = [];
  for (const image of images.toSorted((a, b) => area(a) - area(b))) {
    if (Math.max(image.width, image.height) + margin > side || area(image) > room) continue;
    room -= area(image);
    chosen.push(image.path);
  }
  return chosen.sort();
}

/** One square page, and each image's place as fractions of its side. The engine loads any other image by itself. */
export async function emitAtlas(manifest: Manifest, context: Context, settings: SharedAtlasSettings): Promise<void> {
  const { max_size, padding, extrude, exclude } = settings;
  const isExcluded = globMatcher(exclude);
  const images = Object.entries(manifest.assets)
    .filter(([path, { meta }]) => meta.atlas === true && !isExcluded(path))
    .map(([path, { meta }]) => ({ path, width: Number(meta.width), height: Number(meta.height) }));
  const options = { maxSize: max_size, padding, extrude, powerOfTwo: true, square: true };
  const paths = fitting(images, longestSide(options), 2 * extrude + padding);
  const places = new Map<string, number[]>();

  if (paths.length > 0) {
    const members = paths.map((path) => ({ path, settings: { trim: false } }));
    const recipe = { scales: [1], texture: AS_STORED, longestSide: longestSide(options) };
    const [sprites] = await loadSprites({ path: '', members }, recipe, context);
    const layout = layOutSprites(sprites, new Map(), options);
    const [size] = layout.pages;
    const stored = layout.stored.filter(({ page }) => page === 0);
    context.emit(`/${ATLAS_STEM}.png`, await encodeInBands({ size, stored, extrude }, AS_STORED, context));
    for (const { sprite, x, y } of layout.frames.filter(({ page }) => page === 0)) {
      const { width, height } = sprite.source;
      places.set(
        sprite.name,
        [x, y, width, height].map((pixels) => pixels / size.width),
      );
    }
  }
  context.emit(`/${ATLAS_STEM}.json`, sortedJson(Object.fromEntries(places)));

  const left = images.filter(({ path }) => !places.has(path));
  if (left.length === 0) return;
  const which = left.length === 1 ? left[0].path : `${left[0].path} and ${left.length - 1} more`;
  context.warn(`the atlas has no room for ${which}, which will load singly; raise max_size, or use exclude`);
}
