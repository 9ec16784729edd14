import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fillTemplate } from '../../base/template.ts';
import { ENGINE_PACKAGE } from '../../engines/freebody/installation.ts';
import { filesBelow, pathsOf, under, without } from '../files.ts';
import { compilerEnvironment } from '../native/build-tools.ts';
import { placeFiles } from '../place.ts';
import { moduleName } from '../python/extensions.ts';
import type { Venv } from '../python/venv.ts';
import type { Files, Setup } from '../target.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';
import { CPP_OUTPUT, codeFiles, isCpp } from './game-files.ts';
import { enginePython, installationOf, packageFiles } from './libraries.ts';

/** What the engine's script compiler needs besides the engine. */
export const CPP_REQUIREMENTS = ['pybind11', 'setuptools'];

export const hasCppScripts = (setup: Setup): boolean => [...codeFiles(setup).keys()].some(isCpp);

/**
 * Has the engine bind and compile a copy of the C++ scripts, so that the project's own modules for development stay.
 * Returns the PyInstaller options that bring them in, and their files.
 */
export async function compileCppScripts(setup: Setup, venv: Venv, library: string) {
  const folder = join(setup.workDir, 'scripts');
  const output = join(folder, CPP_OUTPUT);
  const sources = without(codeFiles(setup), (path) => path.endsWith('.py'));
  await placeFiles(folder, sources, { adopt: true });
  const modules = () =>
    (existsSync(output) ? readdirSync(output) : []).filter(
      (name) => /\.(py|pyd|so)$/.test(name) && name !== 'setup.py',
    );
  const work = {
    name: 'scripts',
    key: compilerEnvironment(),
    inputs: () => [
      venv.stamp,
      ...[...sources.keys()].map((path) => join(folder, path)),
      ...pathsOf(filesBelow(library)),
    ],
    products: () => modules().map((name) => join(output, name)),
  };
  await unlessUnchanged(setup, work, () => {
    setup.say('compiling C++ scripts');
    rmSync(output, { recursive: true, force: true });
    return runTool(setup, [venv.python, '-I', '-B', '-c', fillTemplate('freebody/compile.py.in'), library, folder]);
  });
  const options = ['--paths', output, ...modules().flatMap((name) => ['--hidden-import', moduleName(name)])];
  return { options, files: work.products() };
}

const NATIVE_UI = 'ui/native';

/** Sources for the engine's native module, if it has one. The engine generates them, and its Android recipe compiles them. */
export async function engineBindings(setup: Setup): Promise<Files> {
  const { engine, fbusl } = installationOf(setup);
  if (!engine || !existsSync(join(engine, NATIVE_UI))) return new Map();
  const folder = join(setup.workDir, NATIVE_UI);
  const output = join(folder, CPP_OUTPUT);
  await placeFiles(folder, packageFiles(join(engine, NATIVE_UI), [CPP_OUTPUT]), { adopt: true });
  rmSync(output, { recursive: true, force: true });
  const script = fillTemplate('freebody/generate.py.in');
  await runTool(setup, [enginePython(setup), '-B', '-c', script, folder, dirname(engine), dirname(fbusl ?? engine)]);
  return under(`${ENGINE_PACKAGE}/${NATIVE_UI}/${CPP_OUTPUT}`, filesBelow(output));
}
