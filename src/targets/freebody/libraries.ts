import { basename } from 'node:path';
import {
  developmentPython,
  ENGINE_PACKAGE,
  findInstallation,
  type Installation,
} from '../../engines/freebody/installation.ts';
import { filesBelow, merge, under } from '../files.ts';
import { findPython } from '../python/tools.ts';
import type { Files, Setup, Tool } from '../target.ts';
import { pathOf } from '../toolchain/find.ts';

/** Native libraries and tools, which only a desktop can use. */
export const DESKTOP_ONLY = ['lib', 'cli', 'build', 'cpp_scripts'];

export function installationOf({ config }: Setup): Installation {
  return findInstallation(config.root, config.engineDir);
}

/** The Python that has the engine's dependencies. */
export function enginePython(setup: Setup): string {
  const { root, package: table } = setup.config;
  return (!table.python && developmentPython(root)) || pathOf(findPython(setup));
}

export function engineTool({ engine }: Installation): Tool {
  return { name: ENGINE_PACKAGE, path: engine, install: 'install it, or set [pipeline] engine_dir to a checkout' };
}

/** For targets that cannot get FBUSL from pip. */
export function libraryTools(setup: Setup): Tool[] {
  const installation = installationOf(setup);
  const install = 'install it with the engine, or check it out as FBUSL beside the engine';
  return [engineTool(installation), { name: 'FBUSL', path: installation.fbusl, install }];
}

/** The files of a Python package, less bytecode and any folder with one of these names. */
export function packageFiles(folder: string | undefined, omitted: string[] = []): Files {
  if (!folder) return new Map();
  return filesBelow(folder, (path) => /\.py[co]$/.test(path) || ['__pycache__', ...omitted].includes(basename(path)));
}

/** The engine and FBUSL, as a game imports them. */
export function libraryFiles({ engine, fbusl }: Installation, omitted: string[] = []): Files {
  return merge(under(ENGINE_PACKAGE, packageFiles(engine, omitted)), under('fbusl', packageFiles(fbusl)));
}
