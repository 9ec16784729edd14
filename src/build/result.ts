import type { Diagnostic } from '../base/errors.ts';
import type { Manifest } from '../plugin/manifest.ts';

export interface BuildOptions {
  /** Reports what would be done, and writes nothing to the output folder. */
  dryRun?: boolean;
  /** Cooks everything, using no cached result. */
  force?: boolean;
  /** Replaces files that Kiln did not write, where they lie at an output's path. */
  adopt?: boolean;
  /** Cooks only the assets that this plugin claims, and leaves other outputs alone. */
  plugin?: string;
  /** A Valkey or Redis address. Costly steps go to the workers that listen there. */
  queue?: string;
  /** A failed asset keeps its last good outputs, as it should while a game is running from them. */
  keepFailed?: boolean;
  /**
   * Absolute paths of every file and folder that changed since this project's last build, from a watcher.
   * Nothing else is looked at, in the source folders or the output folder.
   */
  changed?: string[];
  onEvent?(event: BuildEvent): void;
}

export type Outcome = 'cooked' | 'restored' | 'failed' | 'removed';

export interface AssetChange {
  key: string;
  outcome: Outcome;
  /** Such as `the source changed`. */
  reason: string;
}

export type BuildEvent =
  | { kind: 'message'; text: string }
  | ({ kind: 'asset'; done: number; total: number } & AssetChange)
  /** The output folder is complete. Only book-keeping follows. */
  | { kind: 'published'; result: BuildResult }
  /** A stretch of work, for timelines. Times are in milliseconds since 1970; thread 0 is the calling thread. */
  | { kind: 'span'; name: string; category: string; thread: number; start: number; end: number };

export type SourceStatus = 'NEW' | 'CHANGED' | 'UNCHANGED';

export interface FileFacts {
  size: number;
  /** Hex SHA-256. */
  hash: string;
}

export interface BuildResult {
  /** Whether there were no errors. */
  ok: boolean;
  cooked: number;
  restored: number;
  unchanged: number;
  removed: number;
  failed: number;
  diagnostics: Diagnostic[];
  /** Every asset that was not unchanged. */
  changes: AssetChange[];
  milliseconds: number;
  outputDir: string;
  readonly manifest: Manifest;
  /** Every source by source path, with its absolute `file` and its status against the last build. */
  sources: ReadonlyMap<string, FileFacts & { file: string; status: SourceStatus }>;
  /** Every file that Kiln keeps in the output folder, the manifest included. */
  outputs: ReadonlyMap<string, FileFacts>;
}
