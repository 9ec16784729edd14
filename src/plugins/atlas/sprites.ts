import { KilnError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { once } from '../../base/once.ts';
import { splitPath } from '../../base/paths.ts';
import type { Borders, Sprite, SpriteShape } from '../../media/atlas/layout.ts';
import { type Trimmed, trimImage } from '../../media/atlas/trim.ts';
import { decodeProbed } from '../../media/image/decode.ts';
import type { ImageInfo } from '../../media/image/formats.ts';
import { type Image8, type Size, toImage8 } from '../../media/image/image.ts';
import { probeImage } from '../../media/image/probe.ts';
import { resizeImage, scaledSize } from '../../media/image/resize.ts';
import { isDelicateImage } from '../../media/image/traits.ts';
import type { Context, Member } from '../../plugin/plugin.ts';
import { statedRole } from '../texture/role.ts';
import type { TextureSettings } from '../texture/settings.ts';
import type { AtlasSettings } from './plugin.ts';

export interface LazySprite extends Sprite {
  /** Lossy coding would ruin it. Only looked into under `spare`. */
  delicate: boolean;
  /** The kept part. The file is decoded when this is first needed. */
  pixels(): Promise<Image8>;
}

export interface Recipe {
  scales: number[];
  texture: TextureSettings;
  /** The longest side that fits a page, once extruded. */
  longestSide: number;
}

type SpriteSource = Member<Pick<AtlasSettings, 'trim' | 'pivot' | 'borders'>>;

interface SpriteFile extends SpriteSource {
  info: ImageInfo;
  /** With the recipe, this decides what `decode` gives. */
  key: string;
  decode(): Promise<{ byScale: Trimmed[]; losesPrecision: boolean }>;
}

/** What is cached about a file. */
interface Survey {
  byScale: (SpriteShape & { delicate: boolean })[];
  losesPrecision: boolean;
}

/** 32 full pages of 4096×4096. An atlas's sprites may all be in memory at once, and these take 2 GB. */
const MAX_PIXELS = 32 * 4096 * 4096;

/** One key in 32 ends a batch. Batches cut by content stay the same when a sprite is added elsewhere. */
const ENDS_BATCH = /^0[0-7]/;

async function blaming<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw cause instanceof KilnError ? new KilnError(cause.message, { file, cause }) : cause;
  }
}

async function openFile(member: SpriteSource, { scales, texture }: Recipe, context: Context): Promise<SpriteFile> {
  const { path, settings } = member;
  const bytes = await context.read(path);
  const info = await blaming(path, () => probeImage(bytes, splitPath(path).extension));
  const role = statedRole(texture) ?? 'color';
  // Engines measure borders from the frame's edges, and the alpha of a data texture does not mean "clear".
  const trims = settings.trim && settings.borders === undefined && role === 'color';

  async function decode() {
    const options = { firstFrame: texture.frames === 'first', ignoreProfile: role !== 'color' };
    const image = await decodeProbed(bytes, info, options);
    const narrow = toImage8(image);
    // Each sprite is scaled by itself, so that no neighbour leaks into it and the padding keeps its width.
    const scaled = scales.map((scale) =>
      resizeImage(narrow, scaledSize(info, scale), { role, filter: texture.filter }),
    );
    return {
      byScale: scaled.map((whole) => (trims ? trimImage(whole) : { image: whole, x: 0, y: 0 })),
      losesPrecision: info.depth === 16 && image.data.some((sample) => sample % 257 !== 0),
    };
  }
  return {
    ...member,
    info,
    key: `${sha256(bytes)} ${info.format} ${trims}`,
    decode: once(() => blaming(path, decode)),
  };
}

async function surveyFile(file: SpriteFile, { scales, texture }: Recipe): Promise<Survey> {
  const { byScale, losesPrecision } = await file.decode();
  const shapes = byScale.map(({ image, x, y }, index) => ({
    source: scaledSize(file.info, scales[index]),
    kept: { x, y, width: image.width, height: image.height },
    hash: `${image.width} ${sha256(image.data)}`,
    delicate: texture.spare && isDelicateImage(image),
  }));
  return { byScale: shapes, losesPrecision };
}

/** Surveys are cached in batches, since an entry for each small sprite would cost more than decoding it. */
async function surveyFiles(files: SpriteFile[], recipe: Recipe, context: Context): Promise<Survey[]> {
  const surveys: Survey[] = [];
  for (const [index, { key }] of files.entries()) {
    if (!ENDS_BATCH.test(key) && index < files.length - 1) continue;
    const batch = files.slice(surveys.length, index + 1);
    const batchKey = { sprites: batch.map(({ key }) => key), scales: recipe.scales, texture: recipe.texture };
    const found = await context.remember(batchKey, async () => {
      const made: Survey[] = [];
      for (const file of batch) made.push(await surveyFile(file, recipe));
      return made;
    });
    for (const survey of found) surveys.push(survey);
  }
  return surveys;
}

function bordersOf({ path, settings: { borders }, info: { width, height } }: SpriteFile): Borders | undefined {
  if (borders === undefined) return undefined;
  const [left, top, right, bottom] = typeof borders === 'number' ? [borders, borders, borders, borders] : borders;
  if (left + right <= width && top + bottom <= height) return { left, top, right, bottom };
  const message = `borders = ${JSON.stringify(borders)} do not fit in the sprite's ${width}×${height} pixels`;
  throw new KilnError(message, { file: path });
}

function checkFit({ width, height }: Size, scale: number, longestSide: number, file: string): void {
  if (Math.max(width, height) <= longestSide) return;
  const size = `${width}×${height}${scale === 1 ? '' : ` at scale ${scale}`}`;
  const advice = 'raise [atlas] max_size, or list the sprite under exclude';
  throw new KilnError(`the sprite is ${size}, but a page has room for ${longestSide} a side; ${advice}`, { file });
}

/** An atlas's sprites, for each scale. An error names the sprite. */
export async function loadSprites(
  asset: { path: string; members: SpriteSource[] },
  recipe: Recipe,
  context: Context,
): Promise<LazySprite[][]> {
  const files: SpriteFile[] = [];
  for (const member of asset.members) files.push(await openFile(member, recipe, context));
  const sourcePixels = files.reduce((sum, { info }) => sum + info.width * info.height, 0);
  if (recipe.scales.reduce((sum, scale) => sum + sourcePixels * scale ** 2, 0) > MAX_PIXELS) {
    throw new KilnError('its sprites have over 512 megapixels in all; split the folder');
  }
  const surveys = await surveyFiles(files, recipe, context);

  return recipe.scales.map((scale, variant) =>
    files.map((file, index) => {
      const { path, settings } = file;
      const shape = surveys[index].byScale[variant];
      checkFit(shape.kept, scale, recipe.longestSide, path);
      if (surveys[index].losesPrecision && recipe.texture.bit_depth === 'keep') {
        context.warn(`${path} is 16-bit, and pages are 8-bit; list it under exclude, or set bit_depth = 8`);
      }
      const pixels = async () => (await file.decode()).byScale[variant].image;
      return {
        ...shape,
        name: asset.path ? path.slice(asset.path.length + 1) : path,
        pivot: settings.pivot,
        borders: bordersOf(file),
        pixels,
      };
    }),
  );
}
