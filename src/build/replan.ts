import type { Source } from './job.ts';
import { type Plan, recordName, withSource } from './plan.ts';
import type { Scan } from './scan.ts';
import { SIDECAR, type SourceTable, toSource } from './source-table.ts';

/** What one build made of its scan. */
export interface Planned {
  scan: Scan;
  table: SourceTable;
  plan: Plan;
}

/**
 * The last table and plan, brought up to a scan that differs only in the contents of files that planning did not look
 * into. That is most saves under a watcher, and spares going over every source. Undefined for any other scan.
 */
export function replan({ scan: before, table, plan }: Planned, scan: Scan): Planned | undefined {
  if (scan.files !== before.files || plan.hadFailure) return undefined;
  const edited = new Map<string, Source>();
  scan.rows.forEach((row, path) => {
    if (row !== before.rows.get(path)) edited.set(path, toSource(scan.files.get(path) as string, row));
  });

  const jobs = new Map(plan.jobs);
  for (const [path, source] of edited) {
    if (SIDECAR.test(path) || plan.partOf.has(path) || plan.records.has(recordName('inspect', path))) return undefined;
    const job = jobs.get(path);
    if (job) jobs.set(path, withSource(job, source));
  }
  for (const { reads } of plan.records.values()) {
    if (reads.some(([kind, path]) => kind === 'file' && edited.has(path))) return undefined;
  }
  return { scan, table: table.withEdits(edited), plan: { ...plan, jobs } };
}
