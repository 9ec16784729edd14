import { KilnError } from '../../base/errors.ts';
import { joinPath, splitPath } from '../../base/paths.ts';
import { compareText } from '../../base/text.ts';
import type { Manifest } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { builtInAssets } from './built-in.ts';
import { allCooked, type Cooked, classOf, emitAssets } from './cooked.ts';
import { isDesktop } from './platforms.ts';
import type { OctSettings } from './settings.ts';
import { readSidecars } from './sidecars.ts';
import { ENGINE_ASSETS, REGISTRY } from './sources.ts';

const MAX_PATH_SIZE = 259;

/** Why the engine could not tell two assets apart, when it has only a list of them. */
function findClashes(assets: Cooked[]): string[] {
  const [names, uuids] = [new Map<string, string>(), new Map<string, string>()];
  return assets.flatMap(({ file, uuid }) => {
    const { stem } = splitPath(file);
    const [namesake, twin] = [names.get(stem), uuids.get(uuid)];
    names.set(stem, file);
    uuids.set(uuid, file);
    return namesake ? `${namesake} and ${file} have one name` : twin ? `${twin} and ${file} have one UUID` : [];
  });
}

function lineOf({ file, type_id, uuid }: Cooked, classes: string[]): string | KilnError {
  const className = classOf(type_id, classes);
  if (!className) return new KilnError('its class is not one that Kiln knows; add it to classes under [oct]', { file });
  if (file.includes(',') || Buffer.byteLength(file) > MAX_PATH_SIZE) {
    return new KilnError(`the asset registry takes paths of up to ${MAX_PATH_SIZE} bytes, with no comma`, { file });
  }
  return `${className},${file},${uuid}\n`;
}

export async function emitRegistry(manifest: Manifest, context: Context, settings: OctSettings): Promise<void> {
  const assets = allCooked({ ...manifest, generated: {} });
  if (assets.some(({ file }) => file.startsWith(`${ENGINE_ASSETS}/`))) {
    const names = new Set(assets.map(({ file }) => splitPath(file).stem));
    const missing = builtInAssets().filter(([path]) => !names.has(splitPath(path).stem));
    assets.push(...emitAssets(context, ENGINE_ASSETS, missing));
  } else context.warn("the engine's own assets were not found, and a game needs them; set engine_dir under [pipeline]");
  assets.sort((a, b) => compareText(a.file, b.file));

  // Desktop games look through their folders instead, unless they are embedded or packed, which the target checks.
  const lines = assets.map((asset) => lineOf(asset, settings.classes));
  const faults = [
    ...findClashes(assets).map((clash) => new KilnError(`${clash}, so the game may load the wrong one; change either`)),
    ...lines.filter((line) => line instanceof KilnError),
  ];
  if (faults.length > 0 && !isDesktop(settings.platform)) throw faults[0];
  const problems = faults.map(({ file, message }) => (file ? `${file}: ${message}` : message));
  for (const problem of problems) context.warn(problem);

  const text = lines.filter((line) => typeof line === 'string').join('');
  context.emit(`/${joinPath(settings.project, REGISTRY)}`, text, { fixedName: true });
  const sidecars = await readSidecars(context);
  context.describe({ embed: sidecars.filter(({ embed }) => embed).map(({ source }) => source), problems });
}
