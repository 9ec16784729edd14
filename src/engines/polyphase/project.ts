import { basename, dirname, join, resolve } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import type { Tables } from '../../config/config.ts';
import type { Selection } from '../../config/layers.ts';
import { findEngine, isFolder, mountsOf } from './folders.ts';
import { readKeyValues } from './key-values.ts';
import { readProfiles } from './profiles.ts';
import { ENGINE_ASSETS } from './sources.ts';

/** The editor imports the engine's shapes as they lie in their files, and never imports its old font pages. */
const ENGINE_RULES = [
  { match: `${ENGINE_ASSETS}/**`, oct: { apply_transforms: false, triangle_collision: true } },
  { match: `${ENGINE_ASSETS}/Textures/T_Roboto*`, oct: { import: false } },
];

function readConfigIni(file: string): Tables {
  const ini = readKeyValues(file);
  const number = (key: string, fallback: number) => {
    const text = ini.get(key);
    return text === undefined ? fallback : text === 'true' ? 1 : Number.parseInt(text, 10) || 0;
  };
  return {
    console_max_size: Math.max(0, number('LqMaxTextureSize', 0)),
    console_mipmaps: number('LqEnableMipMaps', 1) !== 0,
  };
}

/** Reads a `.octp`, with the `Config.ini` and build profiles beside it. */
export function readProject(
  file: string,
  selection: Selection & { engineDir?: string; track(file: string): void },
): Tables {
  const root = dirname(file);
  const project = readKeyValues(file);
  const name = (project.get('name') || basename(file).slice(0, -'.octp'.length)).normalize();
  if (/[\p{Cc}<>:"/\\|?*,]|^\.|^engine$/iu.test(name)) {
    throw new KilnError(`the name "${name}" cannot be the game's folder in a package; choose another`, { file });
  }
  // The engine itself always reads Assets/, whatever the key says.
  const named = project.get('assets')?.replaceAll('\\', '/');
  const assets = named && isFolder(resolve(root, named)) ? named : 'Assets';
  const [ini, profiles] = [join(root, 'Config.ini'), join(root, 'Settings', 'BuildProfiles.json')];
  selection.track(ini);
  selection.track(profiles);
  const { platform = process.platform === 'win32' ? 'windows' : 'linux', tables } = readProfiles(profiles, selection);
  return {
    ...tables,
    pipeline: { source_dir: mountsOf(root, name, assets, findEngine(root, selection.engineDir)) },
    package: { ...tables.package, name, target: platform },
    polyphase: { ...tables.polyphase, project_file: basename(file) },
    oct: { project: name, platform, ...readConfigIni(ini) },
    rule: ENGINE_RULES,
  };
}
