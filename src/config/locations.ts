import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { isSafePath, isWithin, relativePath } from '../base/paths.ts';
import { marksOutputFolder } from '../plugin/manifest.ts';
import type { Config, Mount } from './config.ts';

/** Follows links in as much of a path as exists, so that two names for one folder compare equal. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** A path from a config, which may have been written on Windows, or start with `~/` for the home folder. */
export function locate(root: string, path: string): string {
  return realPath(
    resolve(
      root,
      path.replaceAll('\\', '/').replace(/^~(?=\/)/, () => homedir()),
    ),
  );
}

export function mountsOf(root: string, sourceDir: string | Record<string, string>): Mount[] {
  return Object.entries(typeof sourceDir === 'string' ? { '': sourceDir } : sourceDir).map(([name, folder]) => {
    const prefix = name.normalize().replace(/^\/+|\/+$/g, '');
    if (prefix && !isSafePath(prefix))
      throw new KilnError(`"${name}" cannot be a mount point; use a name such as "engine"`);
    return { prefix, folder: locate(root, folder) };
  });
}

function holdsSources(folder: string): boolean {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return !names.some(marksOutputFolder) && names.some((name) => !name.startsWith('.'));
}

/** Refuses a layout in which a build could touch a source. */
export function checkFolders({ root, mounts, outputDir, cacheDir }: Config): void {
  const show = (folder: string) => `"${relativePath(root, folder) || '.'}"`;
  const owned = Object.entries({ output: outputDir, cache: cacheDir });
  for (const [role, own] of owned) {
    if (existsSync(own) && !statSync(own).isDirectory())
      throw new KilnError(`the ${role} folder ${show(own)} is a file; choose another`);
  }
  for (const { folder } of mounts) {
    for (const [role, own] of owned) {
      if (!isWithin(own, folder)) continue;
      const relation = own === folder ? 'is' : 'contains';
      throw new KilnError(
        `the ${role} folder ${show(own)} ${relation} the source folder ${show(folder)}; choose another`,
      );
    }
    // A project whose root is its source folder has nowhere else to build.
    if (isWithin(folder, outputDir) && !isWithin(folder, root) && holdsSources(outputDir)) {
      throw new KilnError(`the output folder ${show(outputDir)} holds sources of ${show(folder)}; choose another`);
    }
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new KilnError(
        `the source folder ${show(folder)} does not exist; create it, or set source_dir ("kiln init" can)`,
      );
    }
  }
  if (isWithin(outputDir, cacheDir))
    throw new KilnError(`the cache folder ${show(cacheDir)} is inside the output folder`);
}
