import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sha256 } from '../base/hash.ts';
import { once } from '../base/once.ts';

// The build fills these in.
declare const KILN_VERSION: string;
declare const KILN_CODE: string;
declare const KILN_DEPENDENCIES: string;

export const VERSION: string = KILN_VERSION;

/** Changes with Kiln's code and with the installed version of any codec, Node's zlib and zstd included. */
export const kilnIdentity = once(() => {
  const folders = createRequire(import.meta.url).resolve.paths('codec') ?? [];
  const versions = KILN_DEPENDENCIES.split(' ').map((name) => {
    const description = folders.map((folder) => `${folder}/${name}/package.json`).find(existsSync);
    return description && /"version":\s*"(.*?)"/.exec(readFileSync(description, 'utf8'))?.[1];
  });
  return sha256(JSON.stringify([KILN_CODE, process.versions.zlib, process.versions.zstd, versions]));
});
