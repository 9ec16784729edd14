import * as v from 'valibot';
import { joinPath } from '../../base/paths.ts';
import type { Manifest, ManifestEntry } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { OctReader, typeIdOf } from './oct/stream.ts';

const CLASSES = [
  ...['Texture', 'StaticMesh', 'SkeletalMesh', 'SoundWave', 'Font', 'Scene', 'Timeline', 'SpriteAnimation'],
  ...['MaterialLite', 'MaterialBase', 'MaterialInstance', 'ParticleSystem', 'ParticleSystemInstance'],
  ...['DataAsset', 'UIDocument', 'TileSet', 'TileMap', 'NodeGraphAsset', 'InputActionsAsset'],
  ...['TinyLLMAsset', 'TinyLLMTokenizerAsset'],
];

const cookedList = v.fallback(v.array(v.object({ file: v.string(), type_id: v.number(), uuid: v.string() })), []);

/** What the manifest says of each `.oct`, under `meta.oct`. */
export type Cooked = v.InferOutput<typeof cookedList>[number];

/** A file holds only a hash of its class's name. `others` are the classes of the game and its addons. */
export function classOf(typeId: number, others: string[] = []): string | undefined {
  return [...CLASSES, ...others].find((name) => typeIdOf(name) === typeId);
}

/** Emits `.oct` files, by name, into `folder`, and lists them in the manifest. */
export function emitAssets(context: Context, folder: string, files: [string, Uint8Array][]): Cooked[] {
  const oct = files.map(([name, bytes]) => {
    const file = joinPath(folder, name);
    const { typeId, uuid } = new OctReader(bytes).header();
    context.emit(`/${file}`, bytes, { fixedName: true });
    return { file, type_id: typeId, uuid };
  });
  context.describe({ oct });
  return oct;
}

export function cookedIn(entry: ManifestEntry): Cooked[] {
  return v.parse(cookedList, entry.meta.oct);
}

export function allCooked({ assets, generated = {} }: Manifest): Cooked[] {
  return [...Object.values(assets), ...Object.values(generated)].flatMap(cookedIn);
}
