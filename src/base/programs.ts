import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of a program: a name is looked up on PATH, and a path is relative to `folder`. */
export function findProgram(program: string, folder: string): string | undefined {
  const folders = /[\\/]/.test(program) ? [folder] : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffixes = process.platform === 'win32' ? ['.exe', '.com', ''] : [''];
  return folders.flatMap((from) => suffixes.map((suffix) => resolve(from, program + suffix))).find(isRunnable);
}
