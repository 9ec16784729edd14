import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import type { Borders, Sprite } from '../../media/atlas/layout.ts';
import { trimImage } from '../../media/atlas/trim.ts';
import { decodeProbed } from '../../media/image/decode.ts';
import { type Image8, toImage8 } from '../../media/image/image.ts';
import { probeImage } from '../../media/image/probe.ts';
import { resizeImage, scaledSize } from '../../media/image/resize.ts';
import type { Asset, Context, Member } from '../../plugin/plugin.ts';
import { statedRole } from '../texture/role.ts';
import type { TextureSettings } from '../texture/settings.ts';
import type { AtlasSettings } from './plugin.ts';

/** 32 full pages of 4096×4096. An atlas's sprites are all in memory at once, and these take 2 GB. */
const MAX_PIXELS = 32 * 4096 * 4096;

interface Recipe {
  scales: number[];
  texture: TextureSettings;
  /** The longest side that fits a page, once extruded. */
  longestSide: number;
}

function bordersOf({ borders }: AtlasSettings, { width, height }: Image8): Borders | undefined {
  if (borders === undefined) return undefined;
  const [left, top, right, bottom] = typeof borders === 'number' ? [borders, borders, borders, borders] : borders;
  if (left + right > width || top + bottom > height) {
    throw new KilnError(`borders = ${JSON.stringify(borders)} do not fit in the sprite's ${width}×${height} pixels`);
  }
  return { left, top, right, bottom };
}

/** Each sprite is scaled by itself, so that no neighbour leaks into it and the padding keeps its width. */
function makeSprite(name: string, original: Image8, scale: number, settings: AtlasSettings, recipe: Recipe): Sprite {
  const role = statedRole(recipe.texture) ?? 'color';
  const source = scaledSize(original, scale);
  const scaled = resizeImage(original, source, { role, filter: recipe.texture.filter });
  const borders = bordersOf(settings, original);
  // Engines measure borders from the frame's edges, and the alpha of a data texture does not mean "clear".
  const kept = settings.trim && !borders && role === 'color' ? trimImage(scaled) : { image: scaled, x: 0, y: 0 };
  const { width, height } = kept.image;
  if (Math.max(width, height) > recipe.longestSide) {
    throw new KilnError(
      `the sprite is ${width}×${height}${scale === 1 ? '' : ` at scale ${scale}`}, but a page has room for ` +
        `${recipe.longestSide} a side; raise [atlas] max_size, or list the sprite under exclude`,
    );
  }
  return { name, ...kept, source, pivot: settings.pivot, borders };
}

/** An atlas's sprites, decoded once, for each scale. An error names the sprite. */
export async function loadSprites(asset: Asset<AtlasSettings>, recipe: Recipe, context: Context): Promise<Sprite[][]> {
  const { scales, texture } = recipe;
  const byScale = scales.map((): Sprite[] => []);
  const options = {
    firstFrame: texture.frames === 'first',
    ignoreProfile: (statedRole(texture) ?? 'color') !== 'color',
  };
  const pixelsPerSourcePixel = scales.reduce((sum, scale) => sum + scale * scale, 0);
  let pixels = 0;

  async function load({ path, settings }: Member<AtlasSettings>): Promise<void> {
    const bytes = await context.read(path);
    const info = await probeImage(bytes, splitPath(path).extension);
    pixels += info.width * info.height * pixelsPerSourcePixel;
    if (pixels > MAX_PIXELS) {
      throw new KilnError('its sprites have over 512 megapixels in all; split the folder', { file: asset.path });
    }
    const image = await decodeProbed(bytes, info, options);
    if (info.depth === 16 && texture.bit_depth === 'keep' && image.data.some((sample) => sample % 257 !== 0)) {
      context.warn(`${path} is 16-bit, and pages are 8-bit; list it under exclude, or set bit_depth = 8`);
    }
    const [name, original] = [path.slice(asset.path.length + 1), toImage8(image)];
    scales.forEach((scale, index) => {
      byScale[index].push(makeSprite(name, original, scale, settings, recipe));
    });
  }

  for (const member of asset.members) {
    try {
      await load(member);
    } catch (cause) {
      throw cause instanceof KilnError && !cause.file
        ? new KilnError(cause.message, { file: member.path, cause })
        : cause;
    }
  }
  return byScale;
}
