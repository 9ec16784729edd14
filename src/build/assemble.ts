import type { Diagnostic } from '../base/errors.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import { Clashes } from './clashes.ts';
import type { Result } from './cook.ts';
import { filesOf } from './manifest-text.ts';
import type { OutputFolder, Wanted } from './output-folder.ts';

export interface AssemblyOptions {
  output: OutputFolder;
  adopt: boolean;
  /** Whether an asset that has no good result keeps the outputs it had. */
  keeps(key: string, result: Result | undefined): boolean;
}

function hasNewPaths(results: Map<string, Result>, previous: ReadonlyMap<string, ManifestEntry>): boolean {
  return results.entries().some(([key, result]) => {
    const before = previous.get(key);
    if (!('record' in result) || result.record.entry === before) return false;
    const known = new Set(before && filesOf(before));
    return result.record.outputs.some(([path]) => !known.has(path));
  });
}

/** Gathers what the output folder is to hold. A result that cannot be published is turned into a failure. */
export class Assembly {
  readonly wanted = new Map<string, Wanted & { owner: string }>();
  readonly #options: AssemblyOptions;

  constructor(options: AssemblyOptions) {
    this.#options = options;
  }

  #findClashes(results: Map<string, Result>, previous: ReadonlyMap<string, ManifestEntry>): Map<string, string> {
    const { output, keeps } = this.#options;
    // An edit mostly gives the paths that the last build checked, and those cannot have come to clash.
    if (output.isOwnManifest && this.wanted.size === 0 && !hasNewPaths(results, previous)) return new Map();
    const clashes = new Clashes();
    this.wanted.forEach(({ owner }, path) => {
      clashes.claim(owner, path);
    });
    results.forEach((result, key) => {
      if ('record' in result) for (const made of result.record.outputs) clashes.claim(key, made[0]);
    });
    previous.forEach((entry, key) => {
      if (!results.has(key) && keeps(key, undefined)) for (const path of filesOf(entry)) clashes.claim(key, path);
    });
    return clashes.finish();
  }

  /** Returns the manifest entries of these results, and of the `previous` ones that stay. */
  add(results: Map<string, Result>, previous: ReadonlyMap<string, ManifestEntry>): Map<string, ManifestEntry> {
    const { output, adopt, keeps } = this.#options;
    const fail = (key: string, message: string) => {
      results.set(key, { outcome: 'failed', error: { severity: 'error', file: key, message } satisfies Diagnostic });
    };
    for (const [key, message] of this.#findClashes(results, previous)) if (results.has(key)) fail(key, message);

    const entries = new Map<string, ManifestEntry>();
    results.forEach((result, key) => {
      if (!('record' in result)) return;
      const { staged, record } = result;
      for (const made of staged ? record.outputs : []) {
        const obstacle = output.obstacle(made[0], made[1], adopt);
        if (!obstacle) continue;
        fail(key, obstacle);
        return;
      }
      for (let index = 0; index < record.outputs.length; index++) {
        const made = record.outputs[index];
        this.wanted.set(made[0], { owner: key, path: made[0], hash: made[1], size: made[2], staged: staged?.[index] });
      }
      entries.set(key, record.entry);
    });
    previous.forEach((entry, key) => {
      if (entries.has(key) || !keeps(key, results.get(key))) return;
      const rows = filesOf(entry).map(
        (path) => [path, this.wanted.has(path) ? undefined : output.present.get(path)] as const,
      );
      if (results.has(key) && rows.some(([, row]) => !row)) return;
      for (const [path, row] of rows) if (row) this.wanted.set(path, { owner: key, path, hash: row[0], size: row[1] });
      entries.set(key, entry);
    });
    return entries;
  }
}
