import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filesBelow, pathsOf } from '../files.ts';
import { compilerEnvironment } from '../native/build-tools.ts';
import { findCompiler } from '../native/compilers.ts';
import { codeBelow, configuredPath } from '../project-files.ts';
import type { Setup, Tool } from '../target.ts';
import { pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';
import type { Venv } from './venv.ts';

const DESCRIBE_PYTHON = `import json, sys, sysconfig as s
print(json.dumps([s.get_paths()["include"], s.get_config_var("EXT_SUFFIX"), sys.base_prefix]))`;

/** Undefined for a module that is already built. */
export function extensionCompiler(setup: Setup, source: string): Tool | undefined {
  if (!/\.(c|cc|cpp|cxx)$/i.test(source)) return undefined;
  if (process.platform === 'win32') return findCompiler(setup, ['cl']);
  return /\.c$/.test(source) ? findCompiler(setup) : findCompiler(setup, ['c++', 'g++', 'clang++']);
}

export function moduleName(source: string): string {
  return basename(source).split('.')[0];
}

/** Builds each of `[package] extensions` for the environment's own Python. Returns the folder that holds them. */
export async function buildExtensions(setup: Setup, venv: Venv): Promise<string> {
  const folder = join(setup.workDir, 'extensions');
  const sources = setup.config.package.extensions.map((path) => configuredPath(setup, 'extensions', path));
  const neighbours = () => sources.flatMap((source) => pathsOf(codeBelow(setup, dirname(source))));
  const inputs = () => [
    venv.stamp,
    ...sources,
    ...neighbours().filter((file) => /\.(h|hh|hpp|inc|c|cpp)$/i.test(file)),
  ];
  const work = {
    name: 'extensions',
    key: [sources, compilerEnvironment()],
    inputs,
    products: () => pathsOf(filesBelow(folder)),
  };
  if (sources.length === 0) rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  if (sources.length === 0) return folder;

  await unlessUnchanged(setup, work, async () => {
    for (const file of work.products()) rmSync(file);
    const [include, suffix, prefix]: string[] = JSON.parse(
      await runTool(setup, [venv.python, '-I', '-c', DESCRIBE_PYTHON]),
    );
    for (const source of sources) {
      const compiler = extensionCompiler(setup, source);
      const output = join(folder, moduleName(source) + suffix);
      const unbound = process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : [];
      const args =
        process.platform === 'win32'
          ? ['/LD', '/O2', '/EHsc', `/I${include}`, source, `/Fe${output}`, '/link', `/LIBPATH:${join(prefix, 'libs')}`]
          : ['-shared', '-fPIC', '-O2', ...unbound, `-I${include}`, source, '-o', output];
      if (compiler) await runTool(setup, [pathOf(compiler), ...args], { cwd: setup.workDir });
      else copyFileSync(source, join(folder, basename(source)));
    }
  });
  return folder;
}
