import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { filesBelow, pathsOf } from '../files.ts';
import { configuredFiles, configuredPath } from '../project-files.ts';
import type { Setup } from '../target.ts';
import { pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';
import { findPython } from './tools.ts';

const FIND_PYINSTALLER = 'import importlib.util as u; print(bool(u.find_spec("PyInstaller")))';

export interface Venv {
  python: string;
  /** A file that is written anew whenever the environment is. List it among a compile's inputs. */
  stamp: string;
}

/**
 * An environment that holds PyInstaller and `requirements`: anything pip takes, local folders included.
 * It is kept until they, the wheels or Python change.
 */
export async function ensureVenv(setup: Setup, requirements: string[]): Promise<Venv> {
  const { root, package: table } = setup.config;
  const base = pathOf(findPython(setup));
  const folder = join(setup.workDir, 'venv');
  const python = join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  const stamp = join(folder, 'pyvenv.cfg');
  const wheels = table.wheels_dir && configuredPath(setup, 'wheels_dir', table.wheels_dir);
  const local = requirements.filter(
    (requirement) => /[\\/]/.test(requirement) && existsSync(resolve(root, requirement)),
  );
  const inputs = () => [
    base,
    ...(wheels ? pathsOf(filesBelow(wheels)) : []),
    // pip leaves these in a folder that it installs from.
    ...local.flatMap((path) =>
      configuredFiles(setup, 'dependencies', path).filter((file) => !/\.egg-info[\\/]/.test(file)),
    ),
  ];

  const work = { name: 'venv', key: requirements, inputs, products: () => [stamp, python] };
  await unlessUnchanged({ ...setup, headless: false }, work, async () => {
    setup.say('making the Python environment');
    rmSync(folder, { recursive: true, force: true });
    // A PyInstaller that is already installed is used, which also lets this work offline.
    const hasPyInstaller = (await runTool(setup, [base, '-c', FIND_PYINSTALLER], { cwd: setup.workDir })).endsWith(
      'True',
    );
    const wanted = hasPyInstaller ? requirements : [...requirements, 'pyinstaller'];
    const options = [
      ...(hasPyInstaller ? ['--system-site-packages'] : []),
      ...(wanted.length > 0 ? [] : ['--without-pip']),
    ];
    await runTool(setup, [base, '-m', 'venv', ...options, folder], { cwd: setup.workDir });
    if (wanted.length === 0) return;
    const index = wheels ? ['--no-index', '--find-links', wheels] : [];
    await runTool(setup, [
      python,
      '-I',
      '-m',
      'pip',
      'install',
      '--disable-pip-version-check',
      '--no-input',
      ...index,
      ...wanted,
    ]);
  });
  return { python, stamp };
}
