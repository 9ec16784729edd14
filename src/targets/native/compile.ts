import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { readIfPresent, writeAtomically } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { isWithin } from '../../base/paths.ts';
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
import { trackProducts } from './products.ts';

const INTERMEDIATE = /\.(o|obj|d|pdb|ilk|idb|tlog|log|map|gch|pch)$/i;
const CMAKE_INTERNAL = /(^|\/)(CMakeFiles|_deps)$/;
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

/** Whether the build mentions code outside the project, whose changes only the build tool itself can see. */
function reachesOutside({ config }: Setup, files: string[]): boolean {
  const { entry = '', command = [], arguments: args } = config.package;
  const leaves = (folder: string, text: string) => {
    const steps = text.replaceAll('\\', '/').match(/(?<!\.)\.\.(\/\.\.)*(?!\.)/g) ?? [];
    return steps.some((up) => !isWithin(config.root, resolve(folder, up)));
  };
  return (
    leaves(config.root, [relative(config.root, resolve(config.root, entry)), ...command, ...args].join(' ')) ||
    files.some((file) => BUILD_FILE.test(file) && leaves(dirname(file), readFileSync(file, 'latin1')))
  );
}

/** Make goes by times alone, so objects from another compiler or other flags would pass for up to date. */
async function make(setup: Setup, key: string, args: string[], env: Record<string, string>): Promise<void> {
  const record = join(setup.config.cacheDir, 'package', 'last-make');
  const rebuilds = setup.headless || readIfPresent(record)?.toString() !== key;
  if (rebuilds) writeAtomically(record, '');
  await runMake(setup, entryFile(setup), rebuilds ? ['-B', ...args] : args, env);
  writeAtomically(record, key);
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
  const settings = [root, table.entry, table.command, table.arguments, table.executable];
  const key = sha256(sortedJson([settings, makeArguments, cmakeArguments, env, compilerEnvironment()]));
  // CMake remembers options that are no longer given, so each set of them has its own folder.
  const buildDir = join(setup.workDir, `build-${key.slice(0, 8)}`);
  mkdirSync(buildDir, { recursive: true });

  const ownFiles = () => pathsOf(codeBelow(setup, root)).filter((file) => !INTERMEDIATE.test(file));
  const inputs = () => [
    ...[builder, ...toolchain.tools.map(pathOf)],
    ...ownFiles(),
    ...readdirSync(root, { withFileTypes: true }).flatMap((entry) =>
      entry.isFile() && entry.name.startsWith('.') ? [join(root, entry.name)] : [],
    ),
    ...pathsOf(filesBelow(generatedFolder(setup))),
    ...table.sources.flatMap((path) => configuredFiles(setup, 'sources', path)),
  ];
  const products = trackProducts(setup, buildDir, () => {
    const entry = table.command ? root : dirname(entryFile(setup));
    const beside = isWithin(root, entry) ? [] : pathsOf(codeBelow(setup, entry));
    const built = pathsOf(filesBelow(buildDir, (path) => CMAKE_INTERNAL.test(path)));
    return [...ownFiles(), ...beside, ...built].filter(toolchain.isProduct);
  });

  const run = () => {
    if (table.command) return runTool(setup, [builder, ...table.command.slice(1), ...table.arguments], { env });
    if (entryKind(setup.config) !== 'cmake') return make(setup, key, [...makeArguments, ...table.arguments], env);
    return runCMake(setup, entryFile(setup), buildDir, [...cmakeArguments, ...table.arguments], env);
  };
  const build = () => products.watch(run).then(products.only);
  if (table.sources.length === 0 && reachesOutside(setup, ownFiles())) return build();
  await unlessUnchanged(setup, { name: 'compile', key, inputs, products: products.list }, build);
  return products.only();
}
