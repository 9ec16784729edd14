import { MANIFEST_NAME } from '../plugin/manifest.ts';

const KILN = 'Kiln itself';

/**
 * Finds the assets whose outputs cannot all exist on every system: the same path, paths that differ only in letter
 * case, or a file where another needs a folder. Both sides fail, so the result does not depend on their order.
 */
export function findClashes(outputs: Iterable<[owner: string, path: string]>): Map<string, string> {
  const clashes = new Map<string, string>();
  const owners = new Map<string, [string, string]>([[MANIFEST_NAME, [KILN, MANIFEST_NAME]]]);
  const folders = new Map<string, [string, string]>();
  const report = (...pair: [string, string][]) => {
    const [[a, pathA], [b, pathB]] = pair.sort();
    const message =
      pathA === pathB
        ? `${a} and ${b} would both write "${pathA}"; rename one`
        : `${a} and ${b} would write "${pathA}" and "${pathB}", which cannot both exist on every system; rename one`;
    for (const owner of [a, b]) if (owner !== KILN && !clashes.has(owner)) clashes.set(owner, message);
  };

  for (const output of outputs) {
    const folded = output[1].toLowerCase();
    const other = owners.get(folded);
    if (other) report(other, output);
    else owners.set(folded, output);
    for (let end = folded.lastIndexOf('/'); end > 0; end = folded.lastIndexOf('/', end - 1)) {
      const folder = folded.slice(0, end);
      if (folders.has(folder)) break;
      folders.set(folder, output);
    }
  }
  for (const folder of folders.keys()) {
    const file = owners.get(folder);
    if (file) for (const [path, inside] of owners) if (path.startsWith(`${folder}/`)) report(file, inside);
  }
  return clashes;
}

const FORBIDDEN_ON_WINDOWS = /[<>:"|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i;

export function portabilityWarning(path: string): string | undefined {
  return FORBIDDEN_ON_WINDOWS.test(path)
    ? 'Windows does not allow this name, so the project cannot be built or unpacked there'
    : undefined;
}
