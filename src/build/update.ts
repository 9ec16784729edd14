import { type Diagnostic, UsageError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { compareText, nearestOrAll } from '../base/text.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import type { Config } from '../config/config.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Pool } from '../workers/pool.ts';
import { Assembly } from './assemble.ts';
import { Cook, type CookOptions, type Result } from './cook.ts';
import type { JobRecord } from './job.ts';
import { Kitchen } from './kitchen.ts';
import { lineOf, manifestText } from './manifest-text.ts';
import type { OutputFolder } from './output-folder.ts';
import { planBuild, projectJobs } from './plan.ts';
import { writing } from './products.ts';
import type { Recipes } from './recipes.ts';
import { type Planned, replan } from './replan.ts';
import type { BuildOptions } from './result.ts';
import type { Scan } from './scan.ts';
import { SourceTable } from './source-table.ts';
import type { State } from './state.ts';
import { changeOf, countChange, diagnosticsOf, emptyTally, type Tally, tidyDiagnostics } from './summary.ts';

/** What lasts from one build of a project to the next. */
export interface Session {
  config: Config;
  registry: PluginRegistry;
  recipes: Recipes;
  pool: Pool;
  output: OutputFolder;
  state: State;
  planned?: Planned;
}

export interface Update {
  planned: Planned;
  tally: Tally;
  manifest: string;
  /** Bytes added to the cache. */
  cached: number;
  /** Warnings about this build rather than about the assets, which a later build does not repeat. */
  notices: Diagnostic[];
}

function openKitchen(
  { config, registry, pool, output }: Session,
  table: SourceTable,
  { force, onEvent }: BuildOptions,
): Kitchen {
  const { objects, scratch } = cacheLayout(config.cacheDir);
  const store = { folder: objects, notBefore: force ? Date.now() : undefined };
  const { hashNames, metaFiles } = config;
  const setup = () => ({ sources: table.serialize(), store, staging: output.staging, scratch, hashNames, metaFiles });
  return new Kitchen({ pool, registry, store, setup, onEvent });
}

function keepRecords(
  records: Map<string, JobRecord>,
  results: Map<string, Result>,
  published: ReadonlyMap<string, unknown>,
): void {
  results.forEach((result, key) => {
    if ('record' in result) records.set(key, result.record);
  });
  for (const key of records.keys()) if (!published.has(key)) records.delete(key);
}

/** Takes a scan through planning, cooking and finalizing to a published output folder. */
export async function update(session: Session, scan: Scan, options: BuildOptions): Promise<Update> {
  const { config, registry, state } = session;
  const { force, plugin: only } = options;
  if (only !== undefined && !registry.byName(only)) {
    throw new UsageError(
      `there is no plugin "${only}"${nearestOrAll(
        only,
        registry.plugins.map(({ name }) => name),
      )}`,
    );
  }
  const revised = session.planned && !force ? replan(session.planned, scan) : undefined;
  const table = revised?.table ?? SourceTable.fromScan(scan);
  const kitchen = openKitchen(session, table, options);
  if (config.cache.remote || options.queue)
    kitchen.team = await (await import('./team.ts')).Team.open(config, kitchen.store, options);
  let notices: string[] | undefined;
  const run = async () => {
    const known = force ? new Map() : state.records().plans;
    const plan = revised?.plan ?? (await planBuild({ ...session, table, known, run: (job) => kitchen.runJob(job) }));
    return cookAndPublish(session, { scan, table, plan }, kitchen, options);
  };
  const done = await run().finally(async () => {
    notices = await kitchen.team?.close();
  });
  return { ...done, notices: (notices ?? []).map((message) => ({ severity: 'warning', file: '', message })) };
}

async function cookAndPublish(
  session: Session,
  planned: Planned,
  kitchen: Kitchen,
  options: BuildOptions,
): Promise<Omit<Update, 'notices'>> {
  const { config, output, state } = session;
  const { scan, table, plan } = planned;
  const { force, dryRun, plugin: only } = options;
  const records = state.records();
  const previous = output.entries;

  const jobs = [...plan.jobs.values()].filter(({ recipe }) => only === undefined || recipe.plugins.includes(only));
  const isLeftAlone = (key: string) =>
    only !== undefined && !(plan.jobs.get(key)?.recipe.plugins.includes(only) ?? plan.failures.has(key));
  const hasVariants = (key: string) => (plan.jobs.get(key)?.requests.length ?? 0) > 1;
  const cooking: Omit<CookOptions, 'known' | 'onResult'> = {
    plan,
    table,
    kitchen,
    root: config.root,
    staging: output.staging,
    tools: state.tools,
    present: output.present,
    // An entry does not say which file is which variant, so an asset that has variants is asked for like any other.
    untouched: new Map(
      only === undefined ? [] : [...previous.assets].filter(([key]) => isLeftAlone(key) && !hasVariants(key)),
    ),
    force,
    dryRun,
  };
  const cook: Cook = new Cook({
    ...cooking,
    known: records.assets,
    onResult(key, result) {
      if ('record' in result) lineOf(key, result.record.entry);
      const change = changeOf(key, result);
      if (change)
        options.onEvent?.({
          kind: 'asset',
          ...change,
          done: cook.results.size,
          total: Math.max(jobs.length, cook.results.size),
        });
    },
  });
  await cook.all(jobs);
  const { results } = cook;
  for (const [key, error] of plan.failures) results.set(key, { outcome: 'failed', error });
  for (const error of scan.errors) results.set(error.file, { outcome: 'failed', error });

  const assembly = new Assembly({
    output,
    adopt: !!options.adopt,
    keeps: (key, result) => (result ? !!options.keepFailed || result.outcome === 'stale' : isLeftAlone(key)),
  });
  const assets = assembly.add(results, previous.assets);

  const finalizers = dryRun ? [] : projectJobs('finalize', session);
  // An asset that is not in the manifest by now has failed, and is not cooked again for a hook that asks for it.
  const published = { ...plan, jobs: new Map(), failures: new Map(plan.failures) };
  results.forEach((result, key) => {
    if ('error' in result) published.failures.set(key, result.error);
  });
  const finalize = new Cook({
    ...cooking,
    plan: published,
    untouched: assets,
    known: records.generated,
    onResult() {},
  });
  const draft = finalizers.length > 0 ? manifestText({ assets, generated: new Map() }) : '';
  for (const job of finalizers) [job.manifest, job.basis[2]] = [draft, sha256(draft)];
  await finalize.all(finalizers);
  const generated = finalizers.length > 0 ? assembly.add(finalize.results, previous.generated) : new Map();

  const manifest = manifestText({ assets, generated });
  if (!dryRun) {
    writing(() => output.publish(assembly.wanted, { assets, generated }, manifest));
    records.plans = plan.records;
    keepRecords(records.assets, results, assets);
    keepRecords(records.generated, finalize.results, generated);
  }

  const tally = emptyTally();
  const diagnostics = [...config.warnings, ...plan.warnings];
  results.forEach((result, key) => {
    countChange(tally, changeOf(key, result));
    diagnosticsOf(key, result, diagnostics);
  });
  for (const key of previous.assets.keys()) {
    if (!results.has(key))
      countChange(tally, assets.has(key) ? undefined : { key, outcome: 'removed', reason: 'it is no longer an asset' });
  }
  for (const [name, result] of finalize.results) diagnosticsOf(name, result, diagnostics);
  tally.diagnostics = tidyDiagnostics(diagnostics);
  tally.changes.sort((a, b) => compareText(a.key, b.key));
  return { planned, tally, manifest, cached: kitchen.cached + kitchen.store.takeWritten() };
}
