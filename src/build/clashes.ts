import { folderOf } from '../base/paths.ts';
import { MANIFEST_NAME } from '../plugin/manifest.ts';

const KILN = 'Kiln itself';

type Claim = [owner: string, path: string];

/**
 * Finds the assets whose outputs cannot all exist on every system: the same path, paths that differ only in letter
 * case, or a file where another needs a folder. Both sides fail, so the result does not depend on their order.
 */
export class Clashes {
  /** Both by path in lower case. */
  readonly #files = new Map<string, Claim>([[MANIFEST_NAME, [KILN, MANIFEST_NAME]]]);
  readonly #folders = new Set<string>();
  readonly #messages = new Map<string, string>();
  #lastFolder = '';

  claim(owner: string, path: string): void {
    const folded = path.toLowerCase();
    const other = this.#files.get(folded);
    if (other) this.#report(other, [owner, path]);
    else this.#files.set(folded, [owner, path]);
    let folder = folderOf(folded);
    if (folder === this.#lastFolder) return;
    for (this.#lastFolder = folder; folder !== ''; folder = folderOf(folder)) this.#folders.add(folder);
  }

  /** What is wrong, by owner. */
  finish(): Map<string, string> {
    for (const folder of this.#folders) {
      const file = this.#files.get(folder);
      if (file) for (const [path, inside] of this.#files) if (path.startsWith(`${folder}/`)) this.#report(file, inside);
    }
    return this.#messages;
  }

  #report(...pair: Claim[]): void {
    const [[a, pathA], [b, pathB]] = pair.sort();
    const message =
      pathA === pathB
        ? `${a} and ${b} would both write "${pathA}"; rename one`
        : `${a} and ${b} would write "${pathA}" and "${pathB}", which cannot both exist on every system; rename one`;
    for (const owner of [a, b]) if (owner !== KILN && !this.#messages.has(owner)) this.#messages.set(owner, message);
  }
}

const FORBIDDEN_ON_WINDOWS = /[<>:"|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i;

export function portabilityWarning(path: string): string | undefined {
  return FORBIDDEN_ON_WINDOWS.test(path)
    ? 'Windows does not allow this name, so the project cannot be built or unpacked there'
    : undefined;
}
