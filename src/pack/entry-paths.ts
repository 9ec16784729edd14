import { KilnError } from '../base/errors.ts';
import { isSafePath } from '../base/paths.ts';
import { decodeText } from '../base/text.ts';

const MAX_PATH_BYTES = 4096;

/** A path as a pack's table stores it. */
export function decodePath(bytes: Uint8Array): string {
  try {
    return decodeText(bytes);
  } catch (cause) {
    throw new KilnError("the pack's table is damaged: a path is not UTF-8", { cause });
  }
}

/** Refuses paths that could not be unpacked together into one folder, and only there. */
export function checkPaths(entries: { path: string }[]): void {
  const paths = new Set<string>();
  for (const { path } of entries) {
    if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
      throw new KilnError(`the path "${path.slice(0, 60)}…" is longer than ${MAX_PATH_BYTES} bytes`);
    }
    if (!isSafePath(path)) throw new KilnError(`"${path}" is not a safe path: it must be relative, with / and no ..`);
    if (paths.has(path)) throw new KilnError(`two entries are called "${path}"`);
    paths.add(path);
  }
  const folders = new Set<string>();
  for (const path of paths) {
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const folder = path.slice(0, end);
      if (folders.has(folder)) break;
      if (paths.has(folder)) throw new KilnError(`"${folder}" is both an entry and the folder of "${path}"`);
      folders.add(folder);
    }
  }
}
