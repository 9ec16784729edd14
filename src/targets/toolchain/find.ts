import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { packageFile } from '../../base/package-file.ts';
import { findProgram as locate } from '../../base/programs.ts';
import type { Setup, Tool } from '../target.ts';

/**
 * Looks for the first of `names` that is a program: in `folders`, then on PATH.
 * A name with a slash is a path from the project's root.
 */
export function findProgram(setup: Setup, names: string | string[], install: string, folders: string[] = []): Tool {
  const listed = [names].flat();
  // On Windows, npm and Gradle are batch files, with a shell script of the bare name beside them.
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : [''];
  const candidates = [...folders.flatMap((folder) => listed.map((name) => join(folder, name))), ...listed];
  const found = candidates.flatMap((name) => suffixes.map((suffix) => locate(name + suffix, setup.config.root)));
  return { name: listed[0], path: found.find(Boolean), install };
}

function packageAbove(folder: string, name: string): string | undefined {
  const candidate = join(folder, 'node_modules', name);
  if (existsSync(join(candidate, 'package.json'))) return candidate;
  return dirname(folder) === folder ? undefined : packageAbove(dirname(folder), name);
}

/** The folder of an npm package that Kiln does not install itself: the project's copy, or else one beside Kiln. */
export function findPeer(setup: Setup, name: string, install: string, folders: string[] = []): Tool {
  const path = [setup.config.root, ...folders, packageFile('.')].map((from) => packageAbove(from, name)).find(Boolean);
  return { name, path, install };
}

/** Throws one error that names every missing tool. */
export function requireTools(tools: Tool[]): void {
  const missing = tools.filter(({ path }) => !path).map(({ name, install }) => `${name} was not found: ${install}`);
  if (missing.length > 0) throw new KilnError(missing.join('\n'));
}

/** The tool's path. Throws if it is missing. */
export function pathOf(tool: Tool): string {
  requireTools([tool]);
  return tool.path as string;
}
