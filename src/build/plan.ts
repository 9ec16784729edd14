import { type Diagnostic, diagnose, KilnError } from '../base/errors.ts';
import { compareText, didYouMean, sortedJson } from '../base/text.ts';
import type { Config } from '../config/config.ts';
import { unmatchedPatterns } from '../config/unmatched-patterns.ts';
import type { AnyPlugin, Request } from '../plugin/plugin.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import { type Failure, fromFailure } from '../workers/protocol.ts';
import { type Basis, isFatal, type Job, type PlanRecord, type Source } from './job.ts';
import { type Recipes, shortHash, type Treatment } from './recipes.ts';
import type { SourceTable } from './source-table.ts';
import { findLongStems } from './stems.ts';

export interface Planner {
  config: Config;
  registry: PluginRegistry;
  recipes: Recipes;
  table: SourceTable;
  /** What the hooks declared last time, by hook and key. Empty under `--force`. */
  known: ReadonlyMap<string, PlanRecord>;
  run(job: Job): Promise<{ record: PlanRecord; failure?: Failure }>;
}

export interface Plan {
  jobs: Map<string, Job>;
  /** Assets that failed before they became jobs. */
  failures: Map<string, Diagnostic>;
  /** Whether anything failed, even if that is left for another asset to report. */
  hadFailure: boolean;
  /** For a source that has no job of its own, the asset that it is part of. */
  partOf: Map<string, string>;
  warnings: Diagnostic[];
  records: Map<string, PlanRecord>;
}

const NONE: never[] = [];

/** The key of a hook's record in `Plan.records`. */
export const recordName = (hook: Job['hook'], key: string): string => `${hook} ${key}`;
export const keyOfRecord = (name: string): string => name.slice(name.indexOf(' ') + 1);

export const sameBasis = (a: Basis, b: Basis): boolean =>
  a[2] === b[2] && a[1] === b[1] && a[0] === b[0] && a[3] === b[3];

export function createJob(
  hook: Job['hook'],
  key: string,
  { recipe, parts }: Pick<Treatment, 'recipe'> & { parts: { stem: string } },
  source?: Source,
): Job {
  const basis: Basis = [recipe.codeHash, recipe.settingsHash, source?.hash ?? '', ''];
  return {
    hook,
    key,
    stem: parts.stem,
    recipe,
    source,
    members: NONE,
    requests: NONE,
    bytes: source?.size ?? 0,
    basis,
  };
}

/** The same job for new contents. */
export function withSource(job: Job, source: Source): Job {
  return { ...job, source, bytes: source.size, basis: job.basis.with(2, source.hash) as Basis };
}

/** The jobs of a hook that runs once for the project, one for each plugin that has something to do in it. */
export function projectJobs(
  hook: 'plan' | 'finalize',
  { config, registry, recipes }: Pick<Planner, 'config' | 'registry' | 'recipes'>,
): Job[] {
  const settings = config.settings.project;
  return registry.plugins
    .filter((plugin) => plugin[hook] && (plugin.enabled?.(settings.of(plugin)) ?? true))
    .map((plugin) =>
      createJob(hook, plugin.name, { recipe: recipes.recipeFor([plugin], settings), parts: { stem: plugin.name } }),
    );
}

function fail(plan: Plan, key: string, error: unknown): void {
  if (isFatal(error)) throw error;
  plan.hadFailure = true;
  plan.failures.set(key, diagnose(error, key));
}

/** Runs the hooks whose reads have changed. Returns every hook's declarations, by the job's key. */
async function declare(jobs: Job[], planner: Planner, plan: Plan): Promise<Map<string, PlanRecord>> {
  const declared = new Map<string, PlanRecord>();
  const running: Promise<void>[] = [];
  for (const job of jobs) {
    const name = recordName(job.hook, job.key);
    const known = planner.known.get(name);
    const holds = known?.reads.every(([kind, question, answer]) => planner.table.answer(kind, question) === answer);
    if (known && holds && sameBasis(known.basis, job.basis)) {
      declared.set(job.key, known);
      plan.records.set(name, known);
      continue;
    }
    const run = async () => {
      const { record, failure } = await planner.run(job);
      declared.set(job.key, record);
      if (failure) throw fromFailure(failure);
      plan.records.set(name, record);
    };
    running.push(run().catch((error) => fail(plan, job.hook === 'plan' ? `[${job.key}]` : job.key, error)));
  }
  for (const outcome of await Promise.allSettled(running)) if (outcome.status === 'rejected') throw outcome.reason;
  return declared;
}

/**
 * Finds the sources that are assets in their own right. Only what a shipped asset declares counts, and sources that
 * consume only each other stay, so that their plugin can report the loop.
 */
function findAssets(
  candidates: Iterable<string>,
  roots: PlanRecord[],
  inspected: Map<string, PlanRecord>,
  partOf: Map<string, string>,
) {
  const requests = new Map<string, Map<string, Request>>();
  const assets = new Set<string>();
  const claimed = new Set([...inspected].flatMap(([key, { consumed }]) => consumed.filter((path) => path !== key)));
  const apply = (key: string, record: PlanRecord | undefined) => {
    if (!record) return;
    for (const path of record.consumed) if (path !== key && !partOf.has(path)) partOf.set(path, key);
    for (const [path, request] of record.requests) {
      requests.getOrInsert(path, new Map()).set(sortedJson(request), request);
      keep(path);
    }
  };
  const keep = (path: string) => {
    if (assets.has(path)) return;
    assets.add(path);
    apply(path, inspected.get(path));
  };
  for (const record of roots) apply('the project', record);
  const doubtful: string[] = [];
  for (const path of candidates) {
    if (claimed.has(path)) doubtful.push(path);
    else if (!partOf.has(path)) keep(path);
  }
  // What a consumed source consumes is part of the same asset.
  for (const [path, owner] of partOf) {
    for (const inner of inspected.get(path)?.consumed ?? NONE) if (!partOf.has(inner)) partOf.set(inner, owner);
  }
  for (const path of doubtful.filter((path) => !partOf.has(path))) keep(path);
  return { assets, requests };
}

function groupJob(key: string, paths: string[], plugin: AnyPlugin, { recipes, table }: Planner): Job | undefined {
  const treatment = recipes.forGroup(key, table, plugin);
  const members: Job['members'] = [];
  let bytes = 0;
  const hashes = { contents: '', settings: '' };
  for (const path of paths) {
    const source = table.sources.get(path);
    if (!source) throw new KilnError(`its member "${path}" is not a source`);
    const settings = recipes.settingsAt(path, table, [plugin]);
    if (recipes.isSkipped(settings)) continue;
    members.push({ path, settings: settings.unresolved(plugin.name) });
    bytes += source.size;
    hashes.contents += `${path}\0${source.hash}`;
    hashes.settings += recipes.recipeFor([plugin], settings).settingsHash;
  }
  if (treatment.skipped || (members.length === 0 && paths.length > 0)) return undefined;
  const job = { ...createJob('process', key, treatment), members, bytes };
  job.basis[2] = shortHash(hashes.contents);
  job.basis[3] = shortHash(hashes.settings);
  return job;
}

/** Turns sources into jobs. */
export async function planBuild(planner: Planner): Promise<Plan> {
  const { table, recipes, registry } = planner;
  const plan: Plan = {
    jobs: new Map(),
    failures: new Map(),
    hadFailure: false,
    partOf: new Map(),
    warnings: [],
    records: new Map(),
  };
  const treatments = new Map<string, Treatment>();
  const inspections: Job[] = [];
  table.sources.forEach((source, path) => {
    try {
      const treatment = recipes.forSource(path, table);
      if (treatment.skipped) return;
      treatments.set(path, treatment);
      if (treatment.inspected) inspections.push(createJob('inspect', path, treatment, source));
    } catch (error) {
      fail(plan, path, error);
    }
  });
  const [planned, inspected] = await Promise.all([
    declare(projectJobs('plan', planner), planner, plan),
    declare(inspections, planner, plan),
  ]);

  const byPlugin = [...planned].sort(([a], [b]) => compareText(a, b));
  for (const [name, { groups, warnings }] of byPlugin) {
    for (const message of warnings) plan.warnings.push({ severity: 'warning', file: `[${name}]`, message });
    for (const [key, members] of groups) {
      for (const path of members) plan.partOf.set(path, key);
      try {
        if (plan.jobs.has(key) || plan.failures.has(key))
          throw new KilnError(`two groups have this name; one is made by "${name}"`);
        if (table.sources.has(key) && !members.includes(key))
          throw new KilnError(`a source has the name of a group made by "${name}"`);
        const job = groupJob(key, members, registry.byName(name) as AnyPlugin, planner);
        if (job) plan.jobs.set(key, job);
      } catch (error) {
        plan.jobs.delete(key);
        fail(plan, key, error);
      }
    }
  }

  const groups = new Set([...plan.jobs.keys(), ...plan.failures.keys()]);
  const { assets, requests } = findAssets(
    treatments.keys(),
    byPlugin.map(([, record]) => record),
    inspected,
    plan.partOf,
  );
  for (const path of plan.partOf.keys()) {
    if (assets.has(path) || plan.partOf.get(path) === path) continue;
    treatments.delete(path);
    // Its owner reports what is wrong with its contents. A bad .import.toml is still reported here.
    if (plan.failures.get(path)?.file === path || inspected.has(path)) plan.failures.delete(path);
  }

  const longStems = findLongStems(treatments);
  treatments.forEach((treatment, path) => {
    if (plan.failures.has(path) || groups.has(path)) return;
    const job = createJob('process', path, treatment, table.sources.get(path));
    const asked = requests.get(path);
    if (longStems.has(path)) job.stem = treatment.parts.name;
    // The plainest request comes first, and so gets the plain name.
    if (asked)
      job.requests = [...asked]
        .sort(([a], [b]) => a.length - b.length || compareText(a, b))
        .map(([, request]) => request);
    if (asked || longStems.has(path)) job.basis[3] = shortHash(sortedJson([job.stem, job.requests]));
    plan.jobs.set(path, job);
    const record = inspected.get(path);
    for (const part of record?.consumed ?? NONE) job.bytes += table.sources.get(part)?.size ?? 0;
    for (const message of record?.warnings ?? NONE) plan.warnings.push({ severity: 'warning', file: path, message });
  });

  table.sidecars.forEach(({ path }, owner) => {
    if (table.sources.has(owner) || groups.has(owner)) return;
    const message = `there is no source "${owner}" for these settings${didYouMean(owner, table.sources.keys(), 5)}`;
    plan.warnings.push({ severity: 'warning', file: path, message });
  });
  plan.warnings.push(...unmatchedPatterns(planner.config, [...table.sources.keys(), ...groups]));
  return plan;
}
