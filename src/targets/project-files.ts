import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { filesBelow, pathsOf } from './files.ts';
import { PACKAGE_RECORD } from './place.ts';
import type { Setup } from './target.ts';

/** The absolute path of a file or folder that a `[package]` key names. Throws if it is not there. */
export function configuredPath({ config }: Setup, key: string, path: string): string {
  const file = resolve(config.root, path);
  if (!existsSync(file)) throw new KilnError(`[package] ${key}: "${path}" was not found`, { file: config.file });
  return file;
}

/** The game's own files below `folder`: not its assets, what Kiln made from them, or installed packages. */
export function codeBelow({ config }: Setup, folder: string): Map<string, { file: string }> {
  const skipped = [config.cacheDir, config.baseOutputDir, ...config.mounts.map((mount) => mount.folder)];
  const markers = [PACKAGE_RECORD, 'kiln-manifest.json', 'pyvenv.cfg'];
  return filesBelow(
    folder,
    (_, file) =>
      skipped.includes(file) ||
      ['node_modules', '__pycache__'].includes(basename(file)) ||
      markers.some((marker) => existsSync(join(file, marker))),
  );
}

/** The absolute paths of the files at or below a path that a `[package]` key names. */
export function configuredFiles(setup: Setup, key: string, path: string): string[] {
  const file = configuredPath(setup, key, path);
  return statSync(file).isDirectory() ? pathsOf(codeBelow(setup, file)) : [file];
}
