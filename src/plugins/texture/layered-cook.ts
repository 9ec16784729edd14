import { blame } from '../../base/blame.ts';
import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import { type Image8, type Size, toImage8 } from '../../media/image/image.ts';
import { probeImage } from '../../media/image/probe.ts';
import { fitWithin } from '../../media/image/resize.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { settingsForPixels } from './compress.ts';
import { compressTexture } from './gpu.ts';
import { compressionsOf } from './gpu-settings.ts';
import type { LayeredShape } from './layered.ts';
import { orderFaces, orderLayers } from './layered-order.ts';
import { texture } from './plugin.ts';
import { type Conversion, loadPixels, makeLevels } from './prepare.ts';
import { roleHint } from './role.ts';
import type { TextureSettings } from './settings.ts';

/** What Direct3D, Metal and most Vulkan drivers take. */
const MAX_LAYERS = 2048;
const MAX_PIXELS = 2 ** 28;

const sizeText = ({ width, height }: Size) => `${width}×${height}`;

/** An error in one layer is that file's. */
function inLayer<T>(file: string, work: Promise<T>): Promise<T> {
  return work.catch((cause) => Promise.reject(blame(file, cause)));
}

/** Reads a layer's header, and refuses what would be lost without a word. */
async function openLayer(
  path: string,
  hint: Conversion['hint'],
  settings: TextureSettings,
  context: Context,
): Promise<Conversion> {
  const source = await context.read(path);
  const info = await probeImage(source, splitPath(path).extension);
  if (info.frames > 1 && settings.frames === 'all') {
    throw new KilnError(`a layer cannot have ${info.frames} frames; frames = "first" takes the first alone`);
  }
  const keepsDepth = settings.bit_depth === 'keep' && compressionsOf(settings).length === 0;
  if (info.deep || (info.depth === 16 && keepsDepth)) {
    throw new KilnError(`a layer holds 8 bits a channel, and this has more${info.deep ? '' : '; set bit_depth = 8'}`);
  }
  const { width, height } = settings.max_size > 0 ? fitWithin(info, settings.max_size) : info;
  return { source, info, hint, delicate: false, settings, variants: [{ scale: 1, width, height }] };
}

function checkSizes(paths: string[], layers: Conversion[], shape: LayeredShape): void {
  const { info, variants } = layers[0];
  const odd = layers.findIndex((layer) => sizeText(layer.info) !== sizeText(info));
  if (odd >= 0) {
    throw new KilnError(
      `${paths[odd]} is ${sizeText(layers[odd].info)}, but ${paths[0]} is ${sizeText(info)}; layers must be one size`,
    );
  }
  if (shape === 'cube' && info.width !== info.height) {
    throw new KilnError(`a cube map's faces must be square, and these are ${sizeText(info)}`);
  }
  if (layers.length > MAX_LAYERS || layers.length * variants[0].width * variants[0].height > MAX_PIXELS) {
    throw new KilnError(
      `${layers.length} layers of ${sizeText(variants[0])} are over the limit of ${MAX_LAYERS} layers and ` +
        '16384×16384 pixels in all; split the folder or set a smaller max_size',
    );
  }
}

export async function cookLayers(asset: Asset<unknown>, shape: LayeredShape, context: Context): Promise<void> {
  const members = asset.members.map(({ path }) => path);
  const paths = shape === 'cube' ? orderFaces(members) : orderLayers(members);
  const requested = context.settings(texture);
  const settings = requested.lossless ? { ...requested, compression: 'none' as const } : requested;
  const hint = roleHint(asset.name);
  const conversions = await Promise.all(paths.map((path) => inLayer(path, openLayer(path, hint, settings, context))));
  checkSizes(paths, conversions, shape);

  // One texture has one role, so the first layer settles it for all.
  const first = await inLayer(paths[0], loadPixels(conversions[0]));
  const { role } = first;
  const compressed = compressionsOf(settings).length > 0;
  const final = { ...(compressed ? settingsForPixels(settings, first) : settings), role };
  const layers: Image8[][] = [];
  for (const [index, path] of paths.entries()) {
    const conversion = { ...conversions[index], settings: final };
    const pixels = index === 0 ? first : await inLayer(path, loadPixels(conversion));
    layers.push((await makeLevels(conversion, pixels, conversion.variants[0])).map(toImage8));
  }

  const { files, meta } = await compressTexture({ layers, shape, role }, final, context);
  for (const { extension, data } of files) context.emit(`${asset.name}${extension}`, data);
  const { width, height } = layers[0][0];
  context.describe({
    width,
    height,
    format: settings.container,
    layers: paths.map((path) => splitPath(path).name),
    mips: layers[0].length,
    ...(settings.premultiply && { premultiplied: true }),
    ...meta,
  });
}
