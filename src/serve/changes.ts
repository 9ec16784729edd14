import { join } from 'node:path';
import { relativePath } from '../base/paths.ts';
import { currentRow, type Row } from '../build/file-index.ts';
import type { BuildResult } from '../build/result.ts';
import type { Change } from './protocol.ts';

/** What a build changed, by its own account. A failed asset keeps its outputs, so it has not changed. */
export function reportedChange({ changes }: BuildResult): Change {
  const keysOf = (...outcomes: string[]) =>
    changes.filter(({ outcome }) => outcomes.includes(outcome)).map(({ key }) => key);
  return { changed: keysOf('cooked', 'restored'), removed: keysOf('removed') };
}

function fingerprints({ manifest, outputs }: BuildResult): Map<string, string> {
  return new Map(
    Object.entries(manifest.assets).map(([key, entry]) => [
      key,
      JSON.stringify([entry, entry.files.map((path) => outputs.get(path)?.hash)]),
    ]),
  );
}

/** The same by comparison, for when the config changed or another process has built in between. */
export function changeBetween(earlier: BuildResult, later: BuildResult): Change {
  const [before, after] = [earlier, later].map(fingerprints);
  return {
    changed: [...after.keys()].filter((key) => before.get(key) !== after.get(key)),
    removed: [...before.keys()].filter((key) => !after.has(key)),
  };
}

/** Whether events at `touched` mean that the outputs are no longer as the build left them. */
export function isAltered(outputDir: string, outputs: ReadonlyMap<string, Row>, touched: Set<string>): boolean {
  const paths = [...touched].map((file) => relativePath(outputDir, file));
  // Any other path may be a folder of outputs.
  const suspects = paths.every((path) => outputs.has(path)) ? paths : [...outputs.keys()];
  try {
    return suspects.some((path) => currentRow(join(outputDir, path), outputs.get(path))[0] !== outputs.get(path)?.[0]);
  } catch {
    return true;
  }
}
