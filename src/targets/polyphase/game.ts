import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { findEngine } from '../../engines/polyphase/folders.ts';
import { isConsole, isDesktop, type Platform } from '../../engines/polyphase/platforms.ts';
import { oct } from '../../engines/polyphase/plugins.ts';
import type { PolyphaseTable } from '../../engines/polyphase/settings.ts';
import type { Setup } from '../target.ts';

export const EXTENSIONS: Record<Platform, string> = {
  windows: '.exe',
  linux: '.elf',
  android: '.apk',
  gamecube: '.dol',
  wii: '.dol',
  '3ds': '.3dsx',
};

/** What a project with C++ of its own has at its root. */
const BUILD_FILE = /^(Source|Android|Makefile_(?!TEMP).*|.*\.(vcxproj|sln))$/;

/** One Polyphase project, being packaged for one platform. */
export interface Game {
  setup: Setup;
  platform: Platform;
  table: PolyphaseTable;
  /** `name` in the `.octp`: the game's folder in the package, and its executable. */
  name: string;
  projectFile: string;
  /** Undefined if it was not found. */
  engineDir?: string;
  steam: boolean;
  /** It is scripts alone, run by the engine's own program. */
  standalone: boolean;
  /** Where its program is built: the project, or the engine's `Standalone`. */
  buildDir?: string;
  /** Whether content goes into arrays in the program. An embedded 3DS or Android game holds it as files instead. */
  compilesContentIn: boolean;
}

export function gameOf(setup: Setup, platform: Platform): Game {
  const { config } = setup;
  const table = config.tables.polyphase as PolyphaseTable;
  if (!table.project_file) throw new KilnError('no .octp file was found beside it', { file: config.file });
  if (table.content_pak && !table.static_content) {
    throw new KilnError('[polyphase] content_pak needs static_content = true', { file: config.file });
  }
  const settings = config.settings.project.of(oct);
  if (settings.platform !== platform) {
    throw new KilnError(`[oct] platform is "${settings.platform}", which the ${setup.target} target cannot ship`, {
      file: config.file,
    });
  }
  const engineDir = findEngine(config.root, config.engineDir);
  const standalone = table.standalone ?? !readdirSync(config.root).some((name) => BUILD_FILE.test(name));
  return {
    setup,
    platform,
    table,
    name: settings.project,
    projectFile: join(config.root, table.project_file),
    engineDir,
    steam: setup.target === 'steam',
    standalone,
    buildDir: standalone ? engineDir && join(engineDir, 'Standalone') : config.root,
    compilesContentIn: setup.embedded && (isDesktop(platform) || (isConsole(platform) && platform !== '3ds')),
  };
}
