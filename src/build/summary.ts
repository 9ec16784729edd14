import { uptime } from '../base/clock.ts';
import { type Diagnostic, formatDiagnostic } from '../base/errors.ts';
import { once } from '../base/once.ts';
import { compareText } from '../base/text.ts';
import { portabilityWarning } from './clashes.ts';
import type { Result } from './cook.ts';
import type { Row } from './file-index.ts';
import type { AssetChange, BuildResult, SourceStatus } from './result.ts';
import type { Scan } from './scan.ts';
import { SIDECAR } from './source-table.ts';

export type Tally = Pick<
  BuildResult,
  'cooked' | 'restored' | 'unchanged' | 'removed' | 'failed' | 'diagnostics' | 'changes'
>;

export function emptyTally(): Tally {
  return { cooked: 0, restored: 0, unchanged: 0, removed: 0, failed: 0, diagnostics: [], changes: [] };
}

export function changeOf(key: string, result: Result): AssetChange | undefined {
  if (result.outcome === 'unchanged') return undefined;
  if (result.outcome === 'stale') return { key, outcome: 'cooked', reason: result.reason };
  return { key, outcome: result.outcome, reason: 'error' in result ? result.error.message : result.record.reason };
}

export function diagnosticsOf(key: string, result: Result, into: Diagnostic[]): void {
  if (result.outcome === 'failed') {
    const { error } = result;
    // An error in an included file must still say which asset it failed.
    const named = error.file.startsWith(key) || error.message.includes(key);
    into.push(named ? error : { ...error, message: `${error.message} (in ${key})` });
  }
  if (!('record' in result)) return;
  for (const message of result.record.warnings) into.push({ severity: 'warning', file: key, message });
  const message = portabilityWarning(key);
  if (message) into.push({ severity: 'warning', file: key, message });
}

export function countChange(tally: Tally, change: AssetChange | undefined): void {
  tally[change?.outcome ?? 'unchanged']++;
  if (change) tally.changes.push(change);
}

/** In a fixed order, each once. */
export function tidyDiagnostics(diagnostics: Diagnostic[]): Diagnostic[] {
  const byText = new Map(diagnostics.map((diagnostic) => [formatDiagnostic(diagnostic), diagnostic]));
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, diagnostic]) => diagnostic);
}

export interface Outcome {
  tally: Tally;
  started: number;
  outputDir: string;
  scan(): Pick<Scan, 'rows' | 'files'>;
  /** The sources as the build before saw them. */
  before(): ReadonlyMap<string, Row>;
  outputs(): ReadonlyMap<string, Row>;
  manifest(): string;
}

/** The large parts are made only if the caller looks at them. */
export function toBuildResult({ tally, started, outputDir, scan, before, outputs, manifest }: Outcome): BuildResult {
  const statusOf = (path: string, hash: string): SourceStatus => {
    const row = before().get(path);
    return row ? (row[0] === hash ? 'UNCHANGED' : 'CHANGED') : 'NEW';
  };
  const lazy = {
    manifest: once(() => JSON.parse(manifest())),
    sources: once(() => {
      const { rows: all, files } = scan();
      const rows = [...all].filter(([path]) => !SIDECAR.test(path)).sort(([a], [b]) => compareText(a, b));
      return new Map(
        rows.map(([path, [hash, size]]) => [
          path,
          { file: files.get(path) as string, hash, size, status: statusOf(path, hash) },
        ]),
      );
    }),
    outputs: once(() => new Map([...outputs()].map(([path, [hash, size]]) => [path, { hash, size }]))),
  };
  return {
    ok: tally.diagnostics.every(({ severity }) => severity !== 'error'),
    ...tally,
    milliseconds: uptime() - started,
    outputDir,
    get manifest() {
      return lazy.manifest();
    },
    get sources() {
      return lazy.sources();
    },
    get outputs() {
      return lazy.outputs();
    },
  };
}
