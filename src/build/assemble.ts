import type { Diagnostic } from '../base/errors.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import { findClashes } from './clashes.ts';
import type { Result } from './cook.ts';
import { filesOf } from './manifest-text.ts';
import type { OutputFolder, Wanted } from './output-folder.ts';

export interface AssemblyOptions {
  output: OutputFolder;
  adopt: boolean;
  /** Whether an asset that has no good result keeps the outputs it had. */
  keeps(key: string, result: Result | undefined): boolean;
}

/** Gathers what the output folder is to hold. A result that cannot be published is turned into a failure. */
export class Assembly {
  readonly wanted = new Map<string, Wanted>();
  readonly #claims: [owner: string, path: string][] = [];
  readonly #options: AssemblyOptions;

  constructor(options: AssemblyOptions) {
    this.#options = options;
  }

  /** Returns the manifest entries of these results, and of the `previous` ones that stay. */
  add(results: Map<string, Result>, previous: ReadonlyMap<string, ManifestEntry>): Map<string, ManifestEntry> {
    const { output, adopt, keeps } = this.#options;
    const fail = (key: string, message: string) => {
      results.set(key, { outcome: 'failed', error: { severity: 'error', file: key, message } satisfies Diagnostic });
    };
    const claims = [...this.#claims];
    results.forEach((result, key) => {
      if ('record' in result) for (const made of result.record.outputs) claims.push([key, made[0]]);
    });
    previous.forEach((entry, key) => {
      if (!results.has(key) && keeps(key, undefined)) for (const path of filesOf(entry)) claims.push([key, path]);
    });
    for (const [key, message] of findClashes(claims)) if (results.has(key)) fail(key, message);

    const entries = new Map<string, ManifestEntry>();
    const want = (key: string, path: string, wanted: Wanted) => {
      this.wanted.set(path, wanted);
      this.#claims.push([key, path]);
    };
    results.forEach((result, key) => {
      if (!('record' in result)) return;
      const { outputs, entry } = result.record;
      for (const [path, hash] of result.staged ? outputs : []) {
        const obstacle = output.obstacle(path, hash, adopt);
        if (!obstacle) continue;
        fail(key, obstacle);
        return;
      }
      for (let index = 0; index < outputs.length; index++) {
        const made = outputs[index];
        want(key, made[0], { hash: made[1], size: made[2], staged: result.staged?.[index] });
      }
      entries.set(key, entry);
    });
    previous.forEach((entry, key) => {
      if (entries.has(key) || !keeps(key, results.get(key))) return;
      const rows = filesOf(entry).map(
        (path) => [path, this.wanted.has(path) ? undefined : output.present.get(path)] as const,
      );
      if (results.has(key) && rows.some(([, row]) => !row)) return;
      for (const [path, row] of rows) if (row) want(key, path, { hash: row[0], size: row[1] });
      entries.set(key, entry);
    });
    return entries;
  }
}
