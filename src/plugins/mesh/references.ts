import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import type { ReadContext } from '../../plugin/plugin.ts';
import { findSource } from '../find-source.ts';

/** Where exporters and artists usually put a model's textures, relative to it. */
const USUAL_FOLDERS = ['textures/', '../textures/', '../'];
const ABSOLUTE = /^([a-z][a-z\d+.-]*:|[\\/])/i;

/** The source that a glTF's URI names. A URI is exact, so a near miss is an error, with a hint. */
export async function findExact(context: ReadContext, what: string, reference: string): Promise<string> {
  if (ABSOLUTE.test(reference)) {
    throw new KilnError(`${what} "${reference}" is not a relative path; put the file in the source folder`);
  }
  const path = context.locate(reference);
  if (context.exists(path)) return path;
  const near = await findSource(path, context);
  throw new KilnError(`${what} "${reference}" not found${near ? ` (did you mean "${nearName(near, path)}"?)` : ''}`);
}

/** The name alone, unless it is a folder that differs. */
function nearName(near: string, path: string): string {
  return splitPath(near).folder === splitPath(path).folder ? splitPath(near).name : near;
}

/**
 * The source that an OBJ, MTL or FBX names. These hold paths from the artist's machine, so ever shorter tails of the
 * path are tried beside the file `from`, then the usual folders; each as written first, then in any letter case.
 */
export async function findLoose(context: ReadContext, what: string, reference: string, from: string): Promise<string> {
  const parts = reference.split(/[\\/]+/);
  const tails = [...new Set([parts.length, 3, 2, 1].map((count) => parts.slice(-count).join('/')))].filter(
    (tail) => !ABSOLUTE.test(tail),
  );
  for (const candidate of [...tails, ...USUAL_FOLDERS.map((folder) => folder + parts.at(-1))]) {
    const path = locateInside(context, candidate, from);
    const found = path && (await findSource(path, context));
    if (found) return found;
  }
  throw new KilnError(
    `${what} "${reference}" not found; ${from} needs it beside itself or in a "textures" folder there`,
  );
}

function locateInside(context: ReadContext, reference: string, from: string): string | undefined {
  try {
    return context.locate(reference, from);
  } catch (error) {
    if (error instanceof KilnError) return undefined;
    throw error;
  }
}
