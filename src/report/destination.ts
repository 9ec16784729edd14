import { UsageError } from '../base/errors.ts';
import { isWithin } from '../base/paths.ts';
import type { Config } from '../config/config.ts';
import { locate } from '../config/locations.ts';

/** The absolute path of a file that a command is asked to write about a build. */
export function destinationOf(file: string, { mounts }: Config): string {
  const path = locate(process.cwd(), file);
  if (mounts.some(({ folder }) => isWithin(folder, path))) {
    throw new UsageError('a file inside a source folder would become an asset; write it elsewhere', { file });
  }
  return path;
}
