import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { KilnError } from '../../base/errors.ts';
import { packageFile } from '../../base/package-file.ts';
import type { Setup, Tool } from '../target.ts';

/**
 * Looks for the first of `names` that is a program: in `folders`, then on PATH.
 * A name with a slash is a path from the project's root.
 */
export function findProgram(setup: Setup, names: string | string[], install: string, folders: string[] = []): Tool {
  const candidates = [names].flat();
  const path = [...folders, process.env.PATH ?? ''].join(delimiter);
  const locate = (name: string) =>
    which.sync(/[\\/]/.test(name) ? resolve(setup.config.root, name) : name, { path, nothrow: true });
  const found = candidates.map(locate).find((file) => file !== null);
  return { name: candidates[0], path: found && resolve(found), install };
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
