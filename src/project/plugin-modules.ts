import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { readIfPresent, writeAtomically } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { packageFile } from '../base/package-file.ts';
import { relativePath } from '../base/paths.ts';
import { currentRow, type Row } from '../build/file-index.ts';
import { cacheLayout, createCacheFolder } from '../cache/upkeep.ts';
import type { PluginModule } from './registry.ts';

export interface CompiledPlugin extends PluginModule {
  /** Every file that went into it, by absolute path. */
  inputs: [file: string, row: Row][];
}

export interface PluginPlaces {
  root: string;
  cacheDir: string;
  /** Absent when the project has switched it off. */
  folder?: string;
  /** Whether the user named the folder, so that it must exist. */
  named: boolean;
  packages: string[];
  identity: string;
}

function pluginFiles({ root, folder, named }: PluginPlaces): string[] {
  if (folder === undefined) return [];
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    if (named) throw new KilnError(`the plugins folder "${relativePath(root, folder)}" does not exist`);
    return [];
  }
  const names = readdirSync(folder)
    .filter((name) => !/^[._]/.test(name))
    .sort();
  const python = names.find((name) => name.endsWith('.py'));
  const scripts = names.filter((name) => /\.[cm]?[jt]s$/.test(name) && !/\.(d|test|spec)\.[cm]?[jt]s$/.test(name));
  if (python && named && scripts.length === 0) {
    const message =
      'Kiln does not load Python plugins; run the script from a rule with the "command" plugin (docs/plugins.md)';
    throw new KilnError(message, { file: relativePath(root, join(folder, python)) });
  }
  return scripts.map((name) => join(folder, name));
}

function stillHolds(compiled: CompiledPlugin): boolean {
  return (
    existsSync(compiled.file) &&
    compiled.inputs.every(([file, row]) => existsSync(file) && currentRow(file, row)[0] === row[0])
  );
}

/** Finds the project's plugins. Each is compiled again only when a file that went into it has changed. */
export async function findPluginModules(places: PluginPlaces): Promise<CompiledPlugin[]> {
  const { root, cacheDir } = places;
  const files = pluginFiles(places);
  const entries = [...places.packages, ...files];
  const modules = await Promise.all(
    entries.map(async (entry) => {
      // Compiled plugins hold absolute paths, so they are filed under them. Their identity holds none.
      const note = join(
        cacheLayout(cacheDir).plugins,
        `${sha256(JSON.stringify([places.identity, packageFile('.'), root, entry]))}.json`,
      );
      try {
        const known: CompiledPlugin = JSON.parse(String(readIfPresent(note)));
        if (stillHolds(known)) return known;
      } catch {
        // There is no note yet, or a damaged one.
      }
      createCacheFolder(cacheDir);
      const { compilePlugin } = await import('./compile-plugin.ts');
      const compiled = await compilePlugin(entry, files.includes(entry) ? relativePath(root, entry) : entry, places);
      writeAtomically(note, JSON.stringify(compiled));
      return compiled;
    }),
  );
  const imported = (module: CompiledPlugin, file: string) =>
    modules.some((other) => other !== module && other.inputs.some(([input]) => input === file));
  return modules.map((module, index) => {
    if (imported(module, entries[index])) return { ...module, role: 'imported' };
    return files.includes(entries[index]) && !places.named ? { ...module, role: 'found' } : module;
  });
}
