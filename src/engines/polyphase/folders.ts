import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { ENGINE_ASSETS, ENGINE_SCRIPTS, SHADER_BINARIES, SHADER_SOURCES } from './sources.ts';

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The folder that holds `Engine/` and `Standalone/`. */
export function findEngine(root: string, configured?: string): string | undefined {
  if (configured) {
    if (isFolder(join(configured, 'Engine'))) return configured;
    throw new KilnError('engine_dir must be the folder that holds Polyphase\'s "Engine" folder', { file: configured });
  }
  const places = [process.env.POLYPHASE_PATH, 'Polyphase', '..', '../Polyphase'].filter((place) => !!place) as string[];
  return places
    .map((place) => resolve(root, place))
    .find((folder) => [ENGINE_ASSETS, ENGINE_SCRIPTS].some((part) => isFolder(join(folder, part))));
}

/** The names of the folders in `Packages/`. */
export function addonsOf(root: string): string[] {
  const packages = join(root, 'Packages');
  const names = isFolder(packages) ? readdirSync(packages) : [];
  return names.filter((name) => !name.startsWith('.') && isFolder(join(packages, name))).sort();
}

/** Each source folder that exists, by its place in a package. */
export function mountsOf(root: string, name: string, assets: string, engine?: string): Record<string, string> {
  const addons = addonsOf(root).flatMap((addon) =>
    ['Assets', 'Scripts', 'Shaders'].map((part) => `Packages/${addon}/${part}`),
  );
  const mounts = [
    [`${name}/Assets`, resolve(root, assets)],
    ...['Scripts', ...addons].map((part) => [`${name}/${part}`, join(root, part)]),
  ];
  if (engine) {
    // An installed engine may come with compiled shaders alone.
    const shaders = isFolder(join(engine, SHADER_SOURCES)) ? SHADER_SOURCES : SHADER_BINARIES;
    mounts.push(...[ENGINE_ASSETS, ENGINE_SCRIPTS, shaders].map((part) => [part, join(engine, part)]));
  }
  return Object.fromEntries(mounts.filter(([, folder]) => isFolder(folder)));
}
