import { readFileSync, statSync } from 'node:fs';
import { HOST, type System, systemOf } from '../executable.ts';
import type { Setup, Tool } from '../target.ts';
import { findProgram } from '../toolchain/find.ts';
import type { Toolchain } from './compile.ts';

const MINGW = 'x86_64-w64-mingw32-';
const GET_MINGW = 'install mingw-w64 (Debian: apt install g++-mingw-w64-x86-64; macOS: brew install mingw-w64)';
const GET_COMPILER = 'install a C compiler (Debian: apt install build-essential; macOS: xcode-select --install)';

function isProgramFor(system: System, file: string): boolean {
  if (system === 'windows') return /\.exe$/i.test(file);
  if (/\.(so(\.\d+)*|dylib)$/.test(file) || (HOST !== 'windows' && !(statSync(file).mode & 0o100))) return false;
  return systemOf(readFileSync(file)) === system;
}

/** Whether the user has said which compiler to use, so that Kiln must neither look for one nor choose. */
export function choosesCompiler({ config }: Setup): boolean {
  const { command, arguments: args } = config.package;
  return Boolean(command || process.env.CC || args.some((word) => /^(CC|CXX)=|_COMPILER|toolchain/i.test(word)));
}

export function findCompiler(setup: Setup, names = ['cc', 'gcc', 'clang']): Tool {
  return findProgram(setup, names, GET_COMPILER);
}

export function desktopToolchain(setup: Setup, system: System): Toolchain {
  const isProduct = (file: string) => isProgramFor(system, file);
  // On Windows, CMake finds Visual Studio without it being on PATH.
  if (choosesCompiler(setup) || (system === HOST && HOST === 'windows')) return { tools: [], isProduct };
  if (system === HOST) return { tools: [findCompiler(setup)], isProduct };
  if (system !== 'windows') {
    const install = `package on ${system}, or name a cross compiler in CC or in [package] arguments`;
    return { tools: [{ name: `a C compiler for ${system}`, path: undefined, install }], isProduct };
  }
  return {
    tools: [findProgram(setup, `${MINGW}gcc`, GET_MINGW)],
    isProduct,
    // Players do not have mingw's own libraries.
    env: { LDFLAGS: `${process.env.LDFLAGS ?? ''} -static`.trim() },
    makeArguments: [`CC=${MINGW}gcc`, `CXX=${MINGW}g++`, `AR=${MINGW}ar`],
    cmakeArguments: [
      '-DCMAKE_SYSTEM_NAME=Windows',
      `-DCMAKE_C_COMPILER=${MINGW}gcc`,
      `-DCMAKE_CXX_COMPILER=${MINGW}g++`,
      `-DCMAKE_RC_COMPILER=${MINGW}windres`,
    ],
  };
}

/** The `strip` for a release's executable. There is none where Kiln cannot tell which one fits it. */
export function findStrip(setup: Setup, system: System): Tool | undefined {
  if (setup.dev || !setup.config.package.strip) return undefined;
  const install = 'install binutils, or set [package] strip = false';
  if (process.env.STRIP) return findProgram(setup, process.env.STRIP, install);
  if (system === HOST) return HOST === 'windows' ? undefined : findProgram(setup, 'strip', install);
  return system === 'windows' && !choosesCompiler(setup) ? findProgram(setup, `${MINGW}strip`, install) : undefined;
}
