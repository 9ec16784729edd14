import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import type { Model } from '../../media/mesh/model.ts';
import { imagesOfTexture } from '../../media/mesh/texture-roles.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import { inspectModel, loadModel } from '../../plugins/mesh/load.ts';
import { encodeTexture } from '../../plugins/texture/cook.ts';
import { TEXTURE_DEFAULTS } from './cook-image.ts';
import { encodeFbmesh, type MaterialValue } from './fbmesh.ts';
import { lossesOf } from './losses.ts';
import { convertMaterial, materialNames } from './materials.ts';
import { flatName, MODEL_FOLDER, TEXTURE_EXTENSIONS } from './names.ts';
import type { FbmeshSettings, ImageSettings } from './settings.ts';
import { isMoved, placementsOf, surfacesOf } from './surfaces.ts';

const FOR_MODELS = { reader: 'gltf' } as const;

export function inspectParts(asset: Asset<FbmeshSettings>, context: PlanContext): Promise<void> {
  return inspectModel(asset, context, () => ({ texture: FOR_MODELS }));
}

/** The pack key of an image. A file that the engine can load by its own name is shared, and any other is extracted. */
async function shipImage(model: Model, number: number, stem: string, settings: ImageSettings, context: Context) {
  const { path, bytes } = model.images[number];
  if (path && TEXTURE_EXTENSIONS.some((extension) => path.endsWith(extension))) {
    const { files, meta } = await context.resolve(path, { texture: FOR_MODELS });
    if (!meta.atlas) return files[0];
  }
  const source = bytes ? { bytes, extension: '.png' } : { ...splitPath(path), bytes: await context.read(path) };
  const requested = { ...TEXTURE_DEFAULTS, ...settings, ...FOR_MODELS };
  const { files, meta } = await encodeTexture(source, requested, context).catch((cause) => {
    if (!(cause instanceof KilnError)) throw cause;
    const label = path ?? model.json.images?.[number].name ?? number;
    throw new KilnError(`image "${label}": ${cause.message}; the engine reads PNG, JPEG and WebP`, { cause });
  });
  return context.emit(`${stem}_${number}.${meta.format}`, files[0].bytes).slice(1);
}

export async function cookModel(asset: Asset<FbmeshSettings>, images: ImageSettings, context: Context): Promise<void> {
  const model = await loadModel(asset, context);
  const { materials = [], textures = [] } = model.json;
  const { apply_transforms } = asset.settings;
  const names = materialNames(materials);
  const placements = apply_transforms === false ? undefined : placementsOf(model);
  const surfaces = surfacesOf(model, names, placements);
  if (surfaces.length === 0) throw new KilnError('the model has no triangles; set bake = false to ship it as it is');

  if (apply_transforms === undefined && placements?.some((copies) => copies.length > 1 || copies.some(isMoved))) {
    context.warn(
      'its node transforms are baked in, though the engine ignores them in development; set apply_transforms to choose',
    );
  }
  const losses = lossesOf(model.json);
  if (losses.length > 0) context.warn(`an .fbmesh has no place for: ${losses.join(', ')}`);

  const stem = `/${MODEL_FOLDER}/${flatName(asset)}`;
  const imageOf = async (texture: number) => {
    const [number] = imagesOfTexture(textures[texture] ?? {});
    if (number === undefined) return undefined;
    return context.memo(`image ${number}`, () => shipImage(model, number, stem, images, context));
  };
  const converted = new Map<string, Record<string, MaterialValue>>();
  for (const [number, name] of names.entries()) converted.set(name, await convertMaterial(materials[number], imageOf));

  context.emit(`${stem}.fbmesh`, encodeFbmesh(surfaces, converted), { main: true });
  // The engine opens the source's path before it looks in the manifest.
  context.emit(asset.name, new Uint8Array());
  context.describe({ triangles: surfaces.reduce((sum, { indices }) => sum + indices.length / 3, 0) });
}
