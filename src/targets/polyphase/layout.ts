import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { isSafePath } from '../../base/paths.ts';
import type { BuildResult } from '../../build/result.ts';
import { readCleanText, readKeyValues } from '../../engines/polyphase/key-values.ts';
import { shippedFiles } from '../../plugin/manifest.ts';
import type { Content, Files } from '../target.ts';
import type { Game } from './game.ts';

const STEAM_LIBRARY = 'External/Steam/redistributable_bin/win64/steam_api64.dll';

/** The package as plain files. The cooked ones already have their places, since the sources are mounted there. */
export function layOut(game: Game, build: BuildResult): Files {
  const { name, setup, engineDir = '' } = game;
  const { root } = setup.config;
  const files = new Map<string, Content>();
  for (const path of shippedFiles(build.manifest)) files.set(path, { file: join(build.outputDir, path) });

  // The engine reads these from the root before it knows the game's name, and from the game's folder after.
  const projectFiles = { [`${name}.octp`]: game.projectFile, 'Config.ini': join(root, 'Config.ini') };
  for (const [path, file] of Object.entries(projectFiles)) {
    const text = readCleanText(file) ?? `Project=${name}\n`;
    files.set(path, text).set(`${name}/${path}`, text);
  }

  const icon = readKeyValues(projectFiles['Config.ini']).get('Icon')?.replaceAll('\\', '/') ?? '';
  if (game.platform === 'windows' && isSafePath(icon) && existsSync(join(root, icon))) {
    files.set(icon, { file: join(root, icon) });
  }
  if (game.steam) {
    const library = join(engineDir, STEAM_LIBRARY);
    if (!existsSync(library))
      throw new KilnError("it was not found; copy it from Valve's Steamworks SDK", { file: library });
    files.set('steam_api64.dll', { file: library }).set('steam_appid.txt', String(game.table.steam_app_id));
  }
  return files;
}
