import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import { MODEL_EXTENSIONS } from '../../plugins/mesh/extensions.ts';
import { classOf, emitAssets } from './cooked.ts';
import { readFontTexture } from './oct/font.ts';
import { checkVertexCount } from './oct/mesh.ts';
import { readSound } from './oct/sound.ts';
import { identityOf, OctReader, OctWriter, VERSIONS } from './oct/stream.ts';
import { readTexture } from './oct/texture.ts';
import type { OctSettings } from './settings.ts';
import { rawKindOf } from './sources.ts';

type Source = Asset<OctSettings>;

const textures = () => import('./cook-texture.ts');
const sounds = () => import('./cook-sound.ts');

/** Only textures, the textures inside fonts, and sounds differ by platform. The rest ships as the editor saved it. */
async function cookEditorFile({ bytes, settings }: Source, context: Context): Promise<Uint8Array> {
  const reader = new OctReader(bytes);
  const header = reader.header();
  const className = classOf(header.typeId);
  if (className === 'Texture') {
    const texture = readTexture(reader, header);
    if (reader.remaining > 0) {
      throw new KilnError(`the texture (version ${header.version}) goes on after its pixels; is it already cooked?`);
    }
    return (await (await textures()).cookTexture(new OctWriter(), texture, settings, context)).finish();
  }
  if (className === 'Font') {
    const font = readFontTexture(reader, header);
    if (!font) return bytes;
    // Glyphs are addressed in pixels, so the page keeps its size.
    const page = { ...font.texture, forceHighQuality: true };
    const writer = new OctWriter().bytes(font.before);
    return (await (await textures()).cookTexture(writer, page, settings, context)).finish();
  }
  if (className === 'SoundWave') {
    if (header.version < VERSIONS.laterSound) return (await sounds()).cookSound(readSound(reader, header), settings);
    context.warn(`the sound has version ${header.version}, which Kiln cannot convert; it ships as the editor saved it`);
  }
  if (className === 'StaticMesh' || className === 'SkeletalMesh') checkVertexCount(reader.u32(), settings.platform);
  return bytes;
}

async function importRaw(asset: Source, name: string, context: Context): Promise<[string, Uint8Array][]> {
  const { settings } = asset;
  const kind = rawKindOf(asset.extension);
  if (kind === 'model') return (await import('./import/model.ts')).importModel(asset, name, context);
  if (kind === 'sound') return [[name, await (await sounds()).importSound(asset.bytes, identityOf(name), settings)]];
  return [[name, await (await textures()).importTexture(asset, identityOf(name), settings, context)]];
}

export async function inspectAsset(asset: Source, context: PlanContext): Promise<void> {
  const { keep_source, name_taken_by } = asset.settings;
  // While the model's own file ships, so must its buffers.
  if (!MODEL_EXTENSIONS.includes(asset.extension) || keep_source || name_taken_by) return;
  // Its textures are assets whatever it asks, so a request could only make a needless variant of one.
  await (await import('../../plugins/mesh/load.ts')).inspectModel(asset, { ...context, request() {} });
}

export async function cookAsset(asset: Source, context: Context): Promise<void> {
  const { settings, folder } = asset;
  const { stem } = splitPath(asset.path);
  if (asset.extension === '.oct') {
    emitAssets(context, folder, [[`${stem}.oct`, await cookEditorFile(asset, context)]]);
    return;
  }

  const owner = settings.name ? undefined : settings.name_taken_by;
  const wasImported = owner !== undefined && splitPath(owner).extension === '.oct';
  if (owner === undefined) {
    const assets = await importRaw(asset, settings.name ?? stem, context);
    emitAssets(
      context,
      folder,
      assets.map(([name, bytes]) => [`${name}.oct`, bytes]),
    );
  } else if (wasImported) context.describe({ imported_as: owner });
  else context.warn(`it ships only as a raw file, since ${owner} has its name; give it a name, or set import = false`);
  if (settings.keep_source || (owner && !wasImported)) context.emit(asset.name, asset.bytes, { fixedName: true });
}
