import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../base/files.ts';
import { relativePath } from '../../base/paths.ts';
import { HOST, type System } from '../executable.ts';
import { filesBelow, pathsOf } from '../files.ts';
import { placeFiles } from '../place.ts';
import { configuredPath } from '../project-files.ts';
import type { Files, Setup, Tool } from '../target.ts';
import { findPeer, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';

const BUN_VERSION = '1.5.0';
const BUN_SYSTEMS = { linux: 'linux', windows: 'windows', macos: 'darwin' };

function architecture(setup: Setup, system: System): string {
  return setup.config.package.arch ?? (system === HOST ? process.arch : system === 'macos' ? 'arm64' : 'x64');
}

function findBun(setup: Setup, system: System, arch: string): Tool {
  const name = `@oven/bun-${BUN_SYSTEMS[system]}-${arch === 'arm64' ? 'aarch64' : arch}`;
  // In the project's own package.json, one system's runtime would make `npm install` fail on every other.
  const folder = join(setup.config.cacheDir, 'runtimes');
  const prefix = JSON.stringify(relativePath(process.cwd(), folder));
  const peer = findPeer(setup, name, `run: npm install --force --prefix ${prefix} ${name}@${BUN_VERSION}`, [folder]);
  return { ...peer, path: peer.path && join(peer.path, 'bin', system === 'windows' ? 'bun.exe' : 'bun') };
}

/** The Bun that runs here and does the compiling, then the one that goes into the executable, if that is another. */
export function bunTools(setup: Setup, system: System): Tool[] {
  const host = findBun(setup, HOST, process.arch);
  const runtime = findBun(setup, system, architecture(setup, system));
  return host.name === runtime.name ? [host] : [host, runtime];
}

export function stageProgram(setup: Setup, files: Files): Promise<void> {
  return placeFiles(join(setup.workDir, 'program'), files, { adopt: true });
}

/** Compiles what `stageProgram` wrote. The first of `entries` starts the program; the others are its workers. */
export async function compileProgram(setup: Setup, system: System, entries: string[], windowed: boolean) {
  const [host, runtime = host] = bunTools(setup, system).map(pathOf);
  const { version, icon } = setup.config.package;
  const folder = join(setup.workDir, 'program');
  // The output's name ends up inside it, so it is always the same.
  const executable = join(setup.workDir, system === 'windows' ? 'game.exe' : 'game');
  const inputs = () => [
    ...[host, runtime, ...(icon ? [configuredPath(setup, 'icon', icon)] : [])],
    ...pathsOf(filesBelow(folder)),
  ];
  const key = [setup.name, version, entries, windowed];

  await unlessUnchanged(setup, { name: 'compile', key, inputs, products: () => [executable] }, async () => {
    const branded = join(setup.workDir, 'runtime.exe');
    if (system === 'windows') {
      const { brandExecutable } = await import('./windows-resources.ts');
      writeAtomically(branded, await brandExecutable(setup, readFileSync(runtime), windowed));
    }
    const options = [
      `--target=bun-${BUN_SYSTEMS[system]}-${architecture(setup, system)}`,
      `--compile-executable-path=${system === 'windows' ? branded : runtime}`,
      // A game must not take code or settings from whatever folder it is started in.
      '--no-compile-autoload-dotenv',
      '--no-compile-autoload-bunfig',
      `--outfile=${executable}`,
    ];
    await runTool(setup, [host, 'build', '--compile', ...options, ...entries], {
      cwd: folder,
      env: { DO_NOT_TRACK: '1' },
    });
    rmSync(branded, { force: true });
  });
  return executable;
}
