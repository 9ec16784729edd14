import { join } from 'node:path';
import type { Setup } from '../target.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';
import type { Venv } from './venv.ts';

export interface Freeze {
  /** The absolute path of the main file. */
  entry: string;
  /** Further PyInstaller options, such as `--paths DIR`. */
  options: string[];
  /** Absolute paths of the code and data that go in. */
  inputs(): string[];
}

/** Makes one executable for this system, unless nothing changed, and returns its absolute path. */
export async function freeze(setup: Setup, venv: Venv, { entry, options, inputs }: Freeze): Promise<string> {
  const folder = join(setup.workDir, 'pyinstaller');
  // The name goes into a generated Python file, so the game's own is given to the executable afterwards.
  const executable = join(folder, 'dist', process.platform === 'win32' ? 'game.exe' : 'game');
  const places = ['--distpath', join(folder, 'dist'), '--workpath', join(folder, 'work'), '--specpath', folder];
  const command = [
    venv.python,
    '-m',
    'PyInstaller',
    '--onefile',
    '--noconfirm',
    '--clean',
    '--name',
    'game',
    ...places,
    ...options,
    entry,
  ];
  const env = { PYTHONHASHSEED: '0', PYTHONDONTWRITEBYTECODE: '1', PYINSTALLER_CONFIG_DIR: join(folder, 'cache') };
  const work = { name: 'compile', key: command, inputs: () => [venv.stamp, ...inputs()], products: () => [executable] };
  await unlessUnchanged(setup, work, () => {
    setup.say('running PyInstaller');
    return runTool(setup, command, { cwd: setup.workDir, env });
  });
  return executable;
}
