import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { entryPath, type Remote } from './remote.ts';

/** A folder, usually on a network share. */
export function folderRemote(folder: string, writable: boolean): Remote {
  const check = once(async () => {
    if (writable) await mkdir(folder, { recursive: true });
    else if (!(await stat(folder).catch(() => undefined))?.isDirectory())
      throw new KilnError('there is no such folder');
  });
  return {
    name: folder,
    async get(key, signal) {
      await check();
      return readFile(join(folder, entryPath(key)), { signal }).catch((error) =>
        codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
      );
    },
    async put(key, entry, signal) {
      const file = join(folder, entryPath(key));
      const temporary = `${file}.${randomUUID()}.tmp`;
      await mkdir(dirname(file), { recursive: true });
      try {
        await writeFile(temporary, entry, { signal });
        await rename(temporary, file);
      } finally {
        await rm(temporary, { force: true });
      }
    },
  };
}
