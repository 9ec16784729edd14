import { spawnSync } from 'node:child_process';
import { closeSync, cpSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { temporaryFolder } from './project.js';
import { findTool, runTool } from './system.js';

// Setting a prefix up takes longer than all the runs in it, so it is kept.
const WINEPREFIX = join(tmpdir(), `kiln-tests-wine-${process.getuid()}`);
const env = {
  ...process.env,
  WINEPREFIX,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree=;mshtml=',
  DO_NOT_TRACK: '1',
  LC_ALL: 'C.UTF-8',
};

/** Bun asks for this library of Windows 10, which Wine 8 lacks. */
const RANDOM_LIBRARY = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) { return SystemFunction036(bytes, size); }`;

/** Runs a Windows program from a copy of its folder, started in another, and returns what it printed. */
export function runOnWine(program) {
  const folder = temporaryFolder();
  cpSync(dirname(program), folder, { recursive: true });
  const compile = ['-shared', '-xc', '-', '-o', join(folder, 'bcryptprimitives.dll'), '-ladvapi32'];
  runTool('x86_64-w64-mingw32-gcc', compile, { input: RANDOM_LIBRARY });
  // Wine's server outlives the program, and would hold a pipe open.
  const output = openSync(join(folder, 'output'), 'w');
  const wine = (...args) => spawnSync(findTool('wine'), args, { env, cwd: '/', stdio: ['ignore', output, 'ignore'] });
  if (!existsSync(join(WINEPREFIX, 'ready'))) {
    mkdirSync(WINEPREFIX, { recursive: true });
    wine('winecfg', '-v', 'win10');
    writeFileSync(join(WINEPREFIX, 'ready'), '');
  }
  const { status } = wine(join(folder, basename(program)));
  closeSync(output);
  if (status !== 0) throw new Error(`${program} ended with ${status}`);
  return readFileSync(join(folder, 'output'), 'utf8').replaceAll('\r\n', '\n');
}
