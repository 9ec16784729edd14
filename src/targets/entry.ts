import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { globMatcher } from '../base/glob.ts';
import type { Config } from '../config/config.ts';
import { codeBelow, configuredPath } from './project-files.ts';
import type { Files, Setup } from './target.ts';

const KINDS = {
  page: /\.html?$/i,
  script: /\.[cm]?[jt]sx?$/i,
  python: /\.py$/i,
  cmake: /^CMakeLists\.txt$/i,
  make: /^(GNU)?makefile|\.mk$/i,
};

export type EntryKind = keyof typeof KINDS;

const USUAL_ENTRIES = [
  'index.html',
  ...['main.ts', 'main.js', 'src/main.ts', 'src/main.js', 'main.py'],
  ...['CMakeLists.txt', 'Makefile'],
];

function entryPath(config: Config): string | undefined {
  return config.package.entry ?? USUAL_ENTRIES.find((path) => existsSync(join(config.root, path)));
}

export function kindOf(file: string): EntryKind | undefined {
  return (Object.keys(KINDS) as EntryKind[]).find((kind) => KINDS[kind].test(basename(file)));
}

export function entryKind(config: Config): EntryKind | undefined {
  return kindOf(entryPath(config) ?? '');
}

/** The absolute path of the game's entry. Throws unless it is of one of these kinds. */
export function entryFile(setup: Setup, kinds = Object.keys(KINDS)): string {
  const { config, target } = setup;
  const path = entryPath(config);
  const where = { file: config.file };
  const all = 'an .html, .ts, .js or .py file, a Makefile or CMakeLists.txt';
  if (!path) throw new KilnError(`the game's code was not found: set [package] entry to ${all}`, where);
  const kind = kindOf(path);
  if (!kind) throw new KilnError(`[package] entry: "${path}" is not ${all}`, where);
  if (!kinds.includes(kind)) throw new KilnError(`the ${target} target cannot be made from "${path}"`, where);
  return configuredPath(setup, 'entry', path);
}

/** The files that `[package] include` ships as they are, by their paths from the entry's folder. */
export function includedFiles(setup: Setup): Files {
  const { root, file, package: table } = setup.config;
  if (table.include.length === 0) return new Map();
  const candidates = [...codeBelow(setup, dirname(join(root, entryPath(setup.config) ?? 'none')))];
  for (const pattern of table.include.filter((candidate) => !candidate.startsWith('!'))) {
    const matches = globMatcher(pattern);
    if (candidates.some(([path]) => matches(path))) continue;
    throw new KilnError(`[package] include: "${pattern}" matches no file beside the entry`, { file });
  }
  const isIncluded = globMatcher(table.include);
  return new Map(candidates.filter(([path]) => isIncluded(path)));
}
