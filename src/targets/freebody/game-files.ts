import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stringify } from 'smol-toml';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import { isWithin, relativePath } from '../../base/paths.ts';
import { locate } from '../../config/locations.ts';
import { parseDocument } from '../../config/toml.ts';
import { PROJECT_FILE } from '../../engines/freebody/names.ts';
import type { FreebodyTable } from '../../engines/freebody/settings.ts';
import { entryFile, includedFiles } from '../entry.ts';
import { merge, under, without } from '../files.ts';
import { codeBelow } from '../project-files.ts';
import type { Content, Files, PackageContext, Setup } from '../target.ts';
import { assetFolder, assetPacks, developmentAssets } from './assets.ts';
import { libraryTools } from './libraries.ts';

/** Where the engine compiles C++ scripts, inside the code folder. */
export const CPP_OUTPUT = 'cpp_scripts';

export const tableOf = ({ config }: Setup) => config.tables.freebody as FreebodyTable;
export const codeFolder = (setup: Setup) => locate(setup.config.root, tableOf(setup).code_dir);
export const mainFile = (setup: Setup) => entryFile(setup, ['python']);

/** By path in the code folder. Where that is the whole project, which may hold keys, only code is taken. */
export function codeFiles(setup: Setup): Files {
  const folder = codeFolder(setup);
  // Git keeps no empty folder, so a game that is all in its main file may have none.
  if (!existsSync(folder)) return new Map();
  const isProject = isWithin(folder, setup.config.root);
  const isUnwanted = (path: string) =>
    isProject ? !/\.(py|cpp|hpp|h)$/.test(path) || /^(build|dev|dist)\//.test(path) : /\.py[co]$/.test(path);
  return without(codeBelow(setup, folder), (path) => isUnwanted(path) || path.startsWith(`${CPP_OUTPUT}/`));
}

export const isCpp = (path: string): boolean => /\.(cpp|hpp|h)$/.test(path);

/** Refuses settings that the engine could not load the result of. */
export function checkSettings({ config, embedded }: Setup): void {
  const refused = Object.entries({
    '--embedded': embedded,
    '[pipeline] hash_names': config.hashNames,
    '[bundle] roots': config.bundle.roots?.length,
  }).find(([, isSet]) => isSet);
  if (!refused) return;
  const reason = 'the engine reads every asset by its source path, from its own three packs';
  throw new KilnError(`${refused[0]} cannot be used: ${reason}`, { file: config.file });
}

/** A copy of the project for a browser or a phone. */
export interface PortableGame {
  /** All but the main file. */
  files: Files;
  main: { path: string; content: Content };
  /** The code folder's path. */
  code: string;
}

/** The project's own file, unless the copy lies differently. */
function projectFile({ config }: Setup, keys: Record<string, string>): Content {
  const bytes = readIfPresent(join(config.root, PROJECT_FILE));
  const document = bytes && parseDocument(bytes, PROJECT_FILE);
  const holds = Object.entries(keys).every(([key, value]) => document?.tables[key] === value);
  return (holds && document?.text) || stringify({ dependencies: [], ...document?.tables, ...keys });
}

export async function portableGame(context: PackageContext): Promise<PortableGame> {
  const { root } = context.config;
  const placeOf = (path: string, otherwise: string) =>
    isWithin(root, path) ? relativePath(root, path).normalize() : otherwise;
  const file = mainFile(context);
  const main = { path: placeOf(file, basename(file)), content: { file } };
  const [assets, code] = [placeOf(assetFolder(context), 'assets'), placeOf(codeFolder(context), 'code')];
  const sources = codeFiles(context);
  const native = [...sources.keys()].filter(isCpp);
  if (native.length > 0) context.say(`warning: C++ scripts run only on a desktop; left out: ${native.join(', ')}`);

  for (const { name, install } of libraryTools(context).filter(({ path }) => !path)) {
    context.say(`warning: staged without ${name}: ${install}`);
  }

  const keys = { name: context.name, main_file: main.path, assets: assets || '.', code: code || '.' };
  const files = merge(
    context.dev ? under(assets, developmentAssets(context)) : await assetPacks(context),
    under(code, without(sources, isCpp)),
    includedFiles(context),
  );
  const others = without(files, (path) => path === main.path);
  return { files: new Map([...others, [PROJECT_FILE, projectFile(context, keys)]]), main, code };
}
