import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { findProgram } from '../../base/programs.ts';

export const ENGINE_PACKAGE = 'FreeBodyEngine';
export const ENGINE_ASSETS = 'engine_assets';

/** The folders of the two Python packages that a game imports. */
export interface Installation {
  engine?: string;
  fbusl?: string;
}

/** It imports neither, so their own dependencies need not be there. */
const LOCATE_PACKAGES = `import sys
del sys.path[0]
import importlib.util, json
print(json.dumps([getattr(importlib.util.find_spec(name), "origin", None) for name in ("${ENGINE_PACKAGE}", "fbusl")]))`;

const ENVIRONMENTS = ['.venv', 'venv'];

/** The Python that the game is developed with: the project's own environment's, or the one behind the `fb` command. */
export function developmentPython(root: string): string | undefined {
  const own = ENVIRONMENTS.flatMap((folder) => [`${folder}/bin/python`, `${folder}/Scripts/python`]);
  const command = findProgram('freebody', root) ?? findProgram('fb', root);
  const installed = command ? [join(dirname(command), 'python'), 'python3', 'python'] : [];
  return [...own, ...installed].map((name) => findProgram(name, root)).find(Boolean);
}

function askPython(root: string): Installation {
  const python = developmentPython(root);
  if (!python) return {};
  // Loaded only now, since every build reads the project.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync(python, ['-c', LOCATE_PACKAGES], { encoding: 'utf8', timeout: 20_000 });
  const origins: (string | null)[] = JSON.parse((status === 0 && stdout.match(/^\[.*\]\s*$/m)?.[0]) || '[]');
  const [engine, fbusl] = origins.map((origin) => (origin ? dirname(origin) : undefined));
  return { engine, fbusl };
}

/** The package, given it or the checkout that holds it. */
function engineIn(folder: string): string | undefined {
  const marks = [ENGINE_ASSETS, 'requirements.py'];
  return [join(folder, ENGINE_PACKAGE), folder].find((place) => marks.some((mark) => existsSync(join(place, mark))));
}

/** FBUSL is a checkout beside the engine's, or is installed beside it. */
function fbuslBeside(engine: string): string | undefined {
  return ['../../FBUSL/fbusl', '../fbusl'].map((place) => resolve(engine, place)).find(existsSync);
}

export function findInstallation(root: string, configured?: string): Installation {
  if (configured) {
    const engine = engineIn(configured);
    if (engine) return { engine, fbusl: fbuslBeside(engine) ?? askPython(root).fbusl };
    throw new KilnError(`engine_dir must be the folder that holds "${ENGINE_PACKAGE}"`, { file: configured });
  }
  const installed = askPython(root);
  const folders = [...(process.env.PYTHONPATH ?? '').split(delimiter).filter(Boolean), '.', '..'];
  const engine = installed.engine ?? folders.map((from) => engineIn(resolve(root, from, ENGINE_PACKAGE))).find(Boolean);
  return { engine, fbusl: (engine && fbuslBeside(engine)) ?? installed.fbusl };
}
