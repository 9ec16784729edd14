import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** A path in the folder of real assets and reference files that `KILN_SHARED` names. */
export function shared(path = '') {
  if (!process.env.KILN_SHARED) throw new Error('set KILN_SHARED to the folder that holds corpus/ and reference/');
  return resolve(process.env.KILN_SHARED, path);
}

/** The path of a program. A missing one fails the test. */
export function findTool(name) {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH; .ci/run installs it`);
  return found;
}

/** Runs a program that must succeed, and returns its standard output (text, unless `encoding` says otherwise). */
export function runTool(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, ...options });
  if (result.status !== 0) throw new Error(`${program} failed: ${result.error ?? `${result.stdout}${result.stderr}`}`);
  return result.stdout;
}

/** The Python that has Pillow and NumPy. */
export const SYSTEM_PYTHON = process.env.KILN_TEST_PYTHON ?? '/usr/bin/python3';
