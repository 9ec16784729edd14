import { createRequire } from 'node:module';
import { join } from 'node:path';
import { readIfPresent } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { once } from '../base/once.ts';

// The build fills these in.
declare const KILN_VERSION: string;
declare const KILN_CODE: string;
declare const KILN_DEPENDENCIES: string;

export const VERSION: string = KILN_VERSION;

/** Changes with Kiln's code and with the installed version of any codec, zlib included. */
export const kilnIdentity = once(() => {
  const folders = createRequire(import.meta.url).resolve.paths('codec') ?? [];
  const versions = KILN_DEPENDENCIES.split(' ').map((name) => {
    for (const folder of folders) {
      const description = readIfPresent(join(folder, name, 'package.json'));
      if (description) return /"version":\s*"(.*?)"/.exec(description.toString('latin1'))?.[1];
    }
    return undefined;
  });
  return sha256(JSON.stringify([KILN_CODE, process.versions.zlib, versions]));
});
