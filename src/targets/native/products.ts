import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent, writeAtomically } from '../../base/files.ts';
import { relativePath } from '../../base/paths.ts';
import type { Setup } from '../target.ts';
import { stamp } from '../toolchain/unchanged.ts';

/**
 * Finds a build's executable. Unless `[package] executable` names it, it is the one that builds have been seen to
 * write: a tool that merely lies in the project must never be shipped as the game.
 */
export function trackProducts(setup: Setup, buildDir: string, candidates: () => string[]) {
  const { root, file, package: table } = setup.config;
  const record = join(buildDir, 'kiln-products');

  function list(): string[] {
    const named = table.executable;
    if (named) return [resolve(buildDir, named), resolve(root, named)].filter(existsSync).slice(0, 1);
    const paths = readIfPresent(record)?.toString().split('\n').filter(Boolean) ?? [];
    return paths.filter(existsSync);
  }

  async function watch(build: () => Promise<unknown>): Promise<void> {
    const stamps = () => new Map(table.executable ? [] : candidates().map((path) => [path, stamp(path)]));
    const before = stamps();
    await build().finally(() => {
      const written = [...stamps()].flatMap(([path, now]) => (before.get(path) === now ? [] : [path]));
      writeAtomically(record, [...new Set([...list(), ...written])].join('\n'));
    });
  }

  function only(): string {
    const found = list();
    if (found.length === 1) return found[0];
    const names = found.map((path) => `"${relativePath(root, path)}"`).join(', ');
    const made = found.length === 0 ? `no ${setup.target} executable` : `several executables (${names})`;
    const problem = table.executable ? `did not make "${table.executable}"` : `made ${made}`;
    throw new KilnError(`the build ${problem}; set [package] executable to the path of the game's`, { file });
  }

  return { list, watch, only };
}
