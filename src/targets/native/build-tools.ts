import { availableParallelism } from 'node:os';
import { basename, dirname } from 'node:path';
import type { Setup, Tool } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { type RunOptions, runTool } from '../toolchain/run.ts';

/** Environment variables that change what a C toolchain makes. They belong in a compile's key. */
export function compilerEnvironment(): Record<string, string | undefined> {
  const names = ['CC', 'CXX', 'CFLAGS', 'CXXFLAGS', 'CPPFLAGS', 'LDFLAGS', 'LDLIBS', 'CMAKE_GENERATOR'];
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

export function findMake(setup: Setup): Tool {
  return findProgram(setup, ['make', 'gmake', 'mingw32-make'], 'install GNU make (Debian: apt install make)');
}

export function findCMake(setup: Setup): Tool {
  return findProgram(setup, 'cmake', 'install CMake from cmake.org (Debian: apt install cmake)');
}

/** Runs a makefile in its own folder, on every core. */
export function runMake(
  setup: Setup,
  makefile: string,
  args: string[] = [],
  env: RunOptions['env'] = {},
): Promise<string> {
  const command = [pathOf(findMake(setup)), '-f', basename(makefile), '-j', String(availableParallelism()), ...args];
  return runTool(setup, command, { cwd: dirname(makefile), env });
}

/** Configures and builds a CMake project in `buildDir`: for debugging under `--dev`, and otherwise for release. */
export async function runCMake(
  setup: Setup,
  lists: string,
  buildDir: string,
  args: string[] = [],
  env: RunOptions['env'] = {},
) {
  const cmake = pathOf(findCMake(setup));
  const type = setup.dev ? 'Debug' : 'Release';
  await runTool(setup, [cmake, '-S', dirname(lists), '-B', buildDir, `-DCMAKE_BUILD_TYPE=${type}`, ...args], { env });
  const build = ['--build', buildDir, '--config', type, '--parallel', String(availableParallelism())];
  await runTool(setup, [cmake, ...build, ...(setup.headless ? ['--clean-first'] : [])], { env });
}
