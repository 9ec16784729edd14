import { decodeText } from '../../base/text.ts';
import { parseToml } from '../../base/toml.ts';
import type { Descriptor } from '../../media/data/descriptor.ts';
import { decodeJson, minifyJson, parseJson } from '../../media/data/json.ts';
import { readJsonDescriptor } from '../../media/data/json-descriptor.ts';
import { findDescriptor, findJsonDescriptor } from '../../media/data/read-descriptor.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import { type DataSettings, JSON_EXTENSIONS } from './plugin.ts';
import { finalTargets, requestReferences } from './references.ts';

type DataAsset = Asset<DataSettings>;

export async function inspectData(asset: DataAsset, context: PlanContext): Promise<void> {
  const { bytes, extension, settings } = asset;
  if (!settings.check || extension === '.toml') return;
  const descriptor = JSON_EXTENSIONS.includes(extension)
    ? findJsonDescriptor(decodeJson(bytes))
    : findDescriptor(bytes, extension);
  if (descriptor) await requestReferences(asset, descriptor, context);
}

/** The descriptor with its references mended, or nothing if they are right as they are. */
async function relink<Contents>(descriptor: Descriptor<Contents>, context: Context): Promise<Contents | undefined> {
  context.describe({ format: descriptor.format });
  const targets = await finalTargets(descriptor, context);
  const changed = descriptor.references.some(({ target }, index) => target !== targets[index]);
  return changed ? descriptor.rewrite(targets) : undefined;
}

async function cookContents({ bytes, extension, settings }: DataAsset, context: Context): Promise<Uint8Array | string> {
  if (!settings.check) return bytes;
  if (extension === '.toml') {
    const text = decodeText(bytes);
    parseToml(text, undefined, { integersAsBigInt: 'asNeeded' });
    return text;
  }
  if (!JSON_EXTENSIONS.includes(extension)) {
    const descriptor = findDescriptor(bytes, extension);
    return (descriptor && (await relink(descriptor, context))) ?? bytes;
  }
  const text = decodeJson(bytes);
  const descriptor = readJsonDescriptor(text, parseJson(text));
  const linked = (descriptor && (await relink(descriptor, context))) ?? text;
  return settings.minify ? minifyJson(linked) : linked;
}

export async function cookData(asset: DataAsset, context: Context): Promise<void> {
  context.emit(asset.name, await cookContents(asset, context), { fixedName: asset.settings.keep_name });
}
