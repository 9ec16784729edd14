import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent, writeAtomically } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { sortedJson } from '../../base/text.ts';
import type { Setup } from '../target.ts';

export interface Work {
  /** Names its record in the work folder, and is shown when it is skipped: `compile`, `venv`. */
  name: string;
  /** JSON values that decide the result: commands, settings, hashes. */
  key: unknown;
  /** Absolute paths of the files it reads, the tools among them. It is called again afterwards. */
  inputs(): string[];
  /** Absolute paths of what it makes. It is called afterwards too, for products whose names the tool chooses. */
  products(): string[];
}

/** Changes whenever the file does. */
export function stamp(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeNs} ${stats.ctimeNs} ${stats.ino}` : 'missing';
}

/** Runs `action`, unless it last succeeded with these inputs and its products are untouched. `--headless` forces it. */
export async function unlessUnchanged(setup: Setup, work: Work, action: () => Promise<unknown>): Promise<void> {
  const record = join(setup.workDir, `${work.name}.done`);
  const before = new Map(work.inputs().map((file) => [file, stamp(file)]));
  const fingerprint = (inputs: string[]) => {
    const products = work.products();
    // An input keeps the stamp it had at the start, so an edit made during a long compile is not taken as done.
    const stamps = inputs
      .filter((file) => !products.includes(file))
      .map((file) => [file, before.get(file) ?? stamp(file)]);
    return sha256(sortedJson([work.key, stamps, products.map((file) => [file, stamp(file)])]));
  };
  if (!setup.headless && readIfPresent(record)?.toString() === fingerprint([...before.keys()])) {
    setup.say(`${work.name}: skipped, nothing changed`);
    return;
  }
  rmSync(record, { force: true });
  await action();
  writeAtomically(record, fingerprint([...new Set(work.inputs())]));
}
