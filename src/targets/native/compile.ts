import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent, writeAtomically } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { isWithin, relativePath } from '../../base/paths.ts';
import { sortedJson } from '../../base/text.ts';
import { entryFile, entryKind } from '../entry.ts';
import { filesBelow, pathsOf } from '../files.ts';
import { codeBelow, configuredFiles } from '../project-files.ts';
import type { Setup, Tool } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';
import { compilerEnvironment, findCMake, findMake, runCMake, runMake } from './build-tools.ts';
import { generatedFolder } from './generated.ts';

const INTERMEDIATE = /\.(o|obj|d|pdb|ilk|idb|tlog|log|map|gch|pch)$/i;
const BUILD_FILE = /(^|[\\/])((GNU)?makefile[^\\/]*|CMakeLists\.txt)$|\.(mk|cmake|vcxproj|sln|props)$/i;

/** How a target has the user's C or C++ code built. */
export interface Toolchain {
  /** Compilers and the like. They are among the build's inputs. */
  tools: Tool[];
  env?: Record<string, string>;
  makeArguments?: string[];
  cmakeArguments?: string[];
  /** Tells the executable from the other files that a build leaves, when `[package] executable` does not name it. */
  isProduct(file: string): boolean;
}

/** The program that drives the build: `[package] command`, CMake or make. */
export function findBuilder(setup: Setup): Tool {
  const { command } = setup.config.package;
  if (command) return findProgram(setup, command[0], '[package] command names it');
  return entryKind(setup.config) === 'cmake' ? findCMake(setup) : findMake(setup);
}

/** Whether a build file mentions code outside the project, whose changes only the build tool itself can see. */
function reachesOutside(root: string, inputs: string[]): boolean {
  return inputs
    .filter((file) => BUILD_FILE.test(file))
    .some((file) => {
      const steps =
        readFileSync(file, 'latin1')
          .replaceAll('\\', '/')
          .match(/(?<!\.)\.\.(\/\.\.)*(?!\.)/g) ?? [];
      return steps.some((up) => !isWithin(root, resolve(dirname(file), up)));
    });
}

function chooseExecutable(setup: Setup, found: string[]): string {
  const { root, file, package: table } = setup.config;
  if (found.length === 1) return found[0];
  const names = found.map((path) => `"${relativePath(root, path)}"`).join(', ');
  const problem = table.executable
    ? `the build did not make "${table.executable}"`
    : `the build made ${found.length === 0 ? `no ${setup.target} executable` : `several executables (${names})`}`;
  throw new KilnError(`${problem}; set [package] executable to the path of the game's`, { file });
}

/** Make goes by times alone, so objects from another compiler or other flags would pass for up to date. */
function switchesToolchain({ config }: Setup, key: string): { switches: boolean; done(): void } {
  const record = join(config.cacheDir, 'package', 'last-make');
  const switches = readIfPresent(record)?.toString() !== key;
  if (switches) writeAtomically(record, '');
  return { switches, done: () => writeAtomically(record, key) };
}

/** Builds the user's code, unless nothing changed, and returns the executable's absolute path. */
export async function compileNative(setup: Setup, toolchain: Toolchain): Promise<string> {
  const { root, package: table } = setup.config;
  const builder = pathOf(findBuilder(setup));
  const env = {
    KILN_TARGET: setup.target,
    KILN_DEV: setup.dev ? '1' : '',
    KILN_EMBEDDED: setup.embedded ? '1' : '',
    ...toolchain.env,
  };
  const { makeArguments = [], cmakeArguments = [] } = toolchain;
  const key = sha256(
    sortedJson([
      table.entry,
      table.command,
      table.arguments,
      makeArguments,
      cmakeArguments,
      env,
      compilerEnvironment(),
    ]),
  );
  const usesCMake = !table.command && entryKind(setup.config) === 'cmake';
  // CMake remembers options that are no longer given, so each set of them has its own folder.
  const cmakeDir = join(setup.workDir, `cmake-${sha256(root + key).slice(0, 8)}`);

  const ownFiles = () => pathsOf(codeBelow(setup, root)).filter((file) => !INTERMEDIATE.test(file));
  const products = (): string[] => {
    const named = table.executable;
    if (named) return [resolve(cmakeDir, named), resolve(root, named)].filter(existsSync).slice(0, 1);
    const isInternal = (path: string) => basename(path) === 'CMakeFiles' || basename(path) === '_deps';
    const built =
      usesCMake && existsSync(cmakeDir) ? pathsOf(filesBelow(cmakeDir, isInternal)).filter(toolchain.isProduct) : [];
    return built.length > 0 ? built : ownFiles().filter(toolchain.isProduct);
  };
  const inputs = () => [
    ...[builder, ...toolchain.tools.map(pathOf)],
    ...ownFiles(),
    ...pathsOf(filesBelow(generatedFolder(setup))),
    ...table.sources.flatMap((path) => configuredFiles(setup, 'sources', path)),
  ];

  const build = async () => {
    if (table.command) await runTool(setup, [builder, ...table.command.slice(1), ...table.arguments], { env });
    else if (usesCMake) await runCMake(setup, entryFile(setup), cmakeDir, [...cmakeArguments, ...table.arguments], env);
    else {
      const { switches, done } = switchesToolchain(setup, key);
      const force = switches || setup.headless ? ['-B'] : [];
      await runMake(setup, entryFile(setup), [...force, ...makeArguments, ...table.arguments], env);
      done();
    }
    chooseExecutable(setup, products());
  };
  if (table.sources.length === 0 && reachesOutside(root, ownFiles())) await build();
  else await unlessUnchanged(setup, { name: 'compile', key, inputs, products }, build);
  return chooseExecutable(setup, products());
}
