import { readFileSync } from 'node:fs';
import { KilnError } from '../../base/errors.ts';
import { relativePath } from '../../base/paths.ts';
import { entryFile, entryKind } from '../entry.ts';
import { compileNative, findBuilder } from '../native/compile.ts';
import { embeddingOf, generatedFolder, generatedSources } from '../native/generated.ts';
import { placeFiles } from '../place.ts';
import { configuredPath } from '../project-files.ts';
import type { Content, Files, PackageContext, Setup, Tool } from '../target.ts';
import { type Console, devkitEnvironment, devkitTools } from './devkit.ts';

/** The program to ship without compiling: an entry that is one already, or else `[package] prebuilt`. */
export function readyProgram(setup: Setup, mustCompile: boolean): string | undefined {
  const { entry, prebuilt } = setup.config.package;
  if (entry && /\.(elf|dol|3dsx)$/i.test(entry)) return configuredPath(setup, 'entry', entry);
  return prebuilt && !mustCompile ? configuredPath(setup, 'prebuilt', prebuilt) : undefined;
}

/** Throws if the project has no build of its own. */
export function buildTools(setup: Setup, console: Console): Tool[] {
  const { config } = setup;
  if (config.package.command) return [findBuilder(setup)];
  if (entryKind(config) !== 'make' && entryKind(config) !== 'cmake') {
    const program = console === '3ds' ? '.3dsx' : '.elf or .dol';
    throw new KilnError(`set [package] entry to the game's makefile, or to its ${program}`, { file: config.file });
  }
  return [findBuilder(setup), ...devkitTools(console, entryFile(setup))];
}

export function stageSources(setup: PackageContext, pack?: Content, scripts: Files = new Map()): Promise<void> {
  return placeFiles(generatedFolder(setup), generatedSources(setup, pack, scripts, embeddingOf(setup)));
}

/** Runs the project's own build, and returns the path of the file that `isProduct` accepts. */
export function compileFor(setup: Setup, console: Console, isProduct: (file: string) => boolean): Promise<string> {
  const tools = buildTools(setup, console).slice(1);
  return compileNative(setup, { tools, env: devkitEnvironment(console), isProduct });
}

/** Hands a program's bytes to `use`, and names the file in any error. */
export function withProgram<T>({ config }: Setup, file: string, use: (bytes: Uint8Array) => T): T {
  try {
    return use(readFileSync(file));
  } catch (cause) {
    if (!(cause instanceof KilnError) || cause.file) throw cause;
    throw new KilnError(cause.message, { file: relativePath(config.root, file), cause });
  }
}
