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

/**
 * Bun needs two things of Windows 10 that Wine 8 lacks: this library, and one function of KERNEL32. As the library
 * loads, it points the program's import of that function at its own.
 */
const MISSING_LIBRARY = `#include <string.h>
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) { return SystemFunction036(bytes, size); }

/* Discarded memory may hold anything afterwards, so it may as well stay as it is. */
static DWORD WINAPI discard(PVOID address, SIZE_T size) { return ERROR_SUCCESS; }

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, LPVOID reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  char *base = (char *)GetModuleHandleA(NULL);
  IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
  DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress, protection;
  for (IMAGE_IMPORT_DESCRIPTOR *from = (void *)(base + imports); from->Name; from++) {
    void **slot = (void *)(base + from->FirstThunk);
    for (ULONG_PTR *name = (void *)(base + from->OriginalFirstThunk); *name; name++, slot++) {
      if (IMAGE_SNAP_BY_ORDINAL(*name) || strcmp(base + *name + 2, "DiscardVirtualMemory")) continue;
      VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection);
      *slot = discard;
      VirtualProtect(slot, sizeof *slot, protection, &protection);
    }
  }
  return TRUE;
}`;

/** Runs a Windows program from a copy of its folder, started in another, and returns what it printed. */
export function runOnWine(program) {
  const folder = temporaryFolder();
  cpSync(dirname(program), folder, { recursive: true });
  const compile = ['-shared', '-xc', '-', '-o', join(folder, 'bcryptprimitives.dll'), '-ladvapi32'];
  runTool('x86_64-w64-mingw32-gcc', compile, { input: MISSING_LIBRARY });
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
