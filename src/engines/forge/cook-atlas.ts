import { KilnError } from '../../base/errors.ts';
import { joinPath, splitPath } from '../../base/paths.ts';
import { composePage } from '../../media/atlas/compose.ts';
import { longestSide, packRectangles } from '../../media/atlas/pack-rectangles.ts';
import { decodeImage } from '../../media/image/decode.ts';
import { type Image8, type Size, toImage8 } from '../../media/image/image.ts';
import { encodePng } from '../../media/image/png.ts';
import { resizeImage } from '../../media/image/resize.ts';
import type { Manifest } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { checkLimit } from './formats/fields.ts';
import { emitFile, jsonText } from './outputs.ts';
import type { AtlasSettings } from './settings.ts';

const MAX_ENTRIES = 4096;
const MAX_NAME_BYTES = 127;
const SLOT_SUFFIX = /_(metallic_roughness|base_color|albedo|normal|emissive|ao|mr)$/i;

/** The textures whose names differ only in a slot's suffix. The size is that of the largest. */
interface Material extends Size {
  name: string;
  /** The one that is drawn. */
  source: string;
  rank: number;
}

/** A texture named as the colour is best, then one with no suffix. */
function rankOf(stem: string): number {
  return /_(albedo|base_color)$/i.test(stem) ? 0 : SLOT_SUFFIX.test(stem) ? 2 : 1;
}

function materialsIn({ assets }: Manifest): Material[] {
  const materials = new Map<string, Material>();
  for (const [source, { type, files, meta }] of Object.entries(assets)) {
    const { width, height } = meta;
    if (type !== 'texture' || typeof width !== 'number' || typeof height !== 'number') continue;
    const { folder, stem } = splitPath(files[0]);
    const name = joinPath(folder, stem.replace(SLOT_SUFFIX, ''));
    checkLimit(Buffer.byteLength(name), MAX_NAME_BYTES, `bytes in the atlas entry "${name}"`, 'shorten its path');
    const own = { name, source, rank: rankOf(stem), width, height };
    const other = materials.get(name) ?? own;
    const size = { width: Math.max(width, other.width), height: Math.max(height, other.height) };
    materials.set(name, { ...(own.rank < other.rank ? own : other), ...size });
  }
  checkLimit(materials.size, MAX_ENTRIES, 'atlas entries', 'use fewer textures');
  return [...materials.values()];
}

async function drawMaterial(material: Material, context: Context): Promise<Image8> {
  const { source } = material;
  const image = await decodeImage(await context.read(source), splitPath(source).extension, { firstFrame: true });
  return toImage8(resizeImage(image, material));
}

const rounded = (value: number, digits: number) => Number(value.toFixed(digits));

export async function cookAtlas(manifest: Manifest, context: Context, settings: AtlasSettings): Promise<void> {
  const { atlas_max_size: maxSize, atlas_padding: padding } = settings;
  const materials = materialsIn(manifest);
  if (materials.length < 2) return context.warn('there is no atlas, since it takes at least two materials');

  // Each entry has padding of its own on every side.
  const options = { maxSize, padding: 2 * padding, border: padding, powerOfTwo: true };
  const advice = `an atlas of ${maxSize} pixels a side; raise atlas_max_size, or lower max_size in [texture]`;
  const tooLarge = materials.find(({ width, height }) => Math.max(width, height) > longestSide(options));
  if (tooLarge) throw new KilnError(`"${tooLarge.source}" does not fit ${advice}`);
  const packing = packRectangles(materials, options);
  if (packing.pages.length > 1) throw new KilnError(`${materials.length} materials do not fit ${advice}`);

  const images: Image8[] = [];
  for (const material of materials) images.push(await drawMaterial(material, context));
  const [page] = packing.pages;
  const entries = materials.map(({ name, width, height }, index) => {
    const { x, y } = packing.placements[index];
    const offsets = { u_offset: rounded(x / page.width, 6), v_offset: rounded(y / page.height, 6) };
    const scales = { u_scale: rounded(width / page.width, 6), v_scale: rounded(height / page.height, 6) };
    return [name, { x, y, width, height, ...offsets, ...scales }];
  });
  const area = materials.reduce((sum, { width, height }) => sum + (width + 2 * padding) * (height + 2 * padding), 0);
  const { width, height } = page;
  const utilization = rounded(area / (width * height), 4);
  const description = { version: 1, width, height, padding, utilization, entries: Object.fromEntries(entries) };
  emitFile(context, 'atlas.json', jsonText(description));
  emitFile(context, 'atlas.png', await encodePng(composePage(images, packing, 0)));
}
