import { type Diagnostic, diagnose } from '../base/errors.ts';
import { globMatcher } from '../base/glob.ts';
import { compareText, sortedJson } from '../base/text.ts';
import type { Job, JobRecord, Read } from '../build/job.ts';
import { keyOfRecord, recordName } from '../build/plan.ts';
import { subjectOf } from '../build/reasons.ts';
import type { BuildResult } from '../build/result.ts';
import { ASSET } from '../config/settings.ts';
import type { AnyPlugin } from '../plugin/plugin.ts';
import type { Project } from '../project/project.ts';
import { findSubject } from './find-subject.ts';
import { type Asked, type SettingOrigin, settingOrigins } from './setting-origins.ts';
import { type Survey, surveyProject } from './survey.ts';

export interface Explanation {
  /** A source path, a group's key, or a generator's name. */
  key: string;
  kind: 'asset' | 'part' | 'skipped' | 'deleted' | 'generated';
  /** The asset that holds this source, such as its atlas. For a `part`, the status and outputs are that asset's. */
  partOf?: string;
  type?: string;
  /** Empty for a file that is copied. */
  plugins: string[];
  upToDate: boolean;
  /** What the next build will do, and why. */
  next?: string;
  lastBuild?: { reason: string; milliseconds: number };
  outputs: { path: string; size: number }[];
  settings: SettingOrigin[];
  reads: { kind: Read[0] | 'member'; subject: string; missing?: true }[];
  usedBy: string[];
  diagnostics: Diagnostic[];
}

/** Who asks what of an asset. */
function requestsFor(key: string, { plan }: Survey): Asked[] {
  return (plan.jobs.get(key)?.requests ?? []).map((request) => {
    const wanted = sortedJson([key, request]);
    const by = [...plan.records]
      .filter(([, { requests }]) => requests.some((made) => made[0] === key && sortedJson(made) === wanted))
      .map(([name]) => keyOfRecord(name));
    return { by, request };
  });
}

function settingsOf(key: string, job: Job | undefined, { registry, config }: Project, survey: Survey): SettingOrigin[] {
  const { recipes, table, plan } = survey;
  const named = (names: string[]) => names.flatMap((name) => registry.byName(name) ?? []);
  const isSource = table.sources.has(key);
  if (!job && !isSource) {
    return named([key]).flatMap((generator) => settingOrigins(generator, config.settings.project, []));
  }
  const group = job?.members.length ? job : plan.jobs.get(plan.partOf.get(key) ?? '');
  const isOwn = isSource && (job ? job !== group : !group?.members.length);
  const settings = isOwn
    ? recipes.forSource(key, table).settings
    : recipes.settingsAt(key, table, named(group?.recipe.plugins ?? []));
  // A member has a say only in its group's own table. The tables that the group uses are resolved for the group.
  const names = job ? Object.keys(job.recipe.settings) : isOwn ? [] : (group?.recipe.plugins ?? []);
  const asked = requestsFor(key, survey);
  return [ASSET, ...(named(names) as AnyPlugin[])].flatMap((owner) => settingOrigins(owner, settings, asked));
}

function readsOf(key: string, job: Job | undefined, record: JobRecord | undefined, { plan }: Survey) {
  const members = (job?.members ?? []).map(({ path }) => ({ kind: 'member' as const, subject: path }));
  const reads = new Map<string, Explanation['reads'][number]>(members.map((member) => [member.subject, member]));
  for (const read of [...(record?.reads ?? []), ...(plan.records.get(recordName('inspect', key))?.reads ?? [])]) {
    const [kind, , answer] = read;
    const subject = subjectOf(read);
    if (subject === key || (reads.has(subject) && reads.get(subject)?.kind !== 'exists')) continue;
    reads.set(subject, { kind, subject, ...(answer === '' && { missing: true }) });
  }
  return [...reads.values()].sort((a, b) => compareText(a.subject, b.subject));
}

function usersOf(key: string, survey: Survey): string[] {
  const { plan, records } = survey;
  const concerns = (read: Read) =>
    read[0] === 'list' ? globMatcher(JSON.parse(read[1]))(key) : read[0] !== 'tool' && subjectOf(read) === key;
  const users = new Set([plan.partOf.get(key) ?? key, ...requestsFor(key, survey).flatMap(({ by }) => by)]);
  for (const user of plan.jobs.keys()) {
    const consumes = plan.records.get(recordName('inspect', user))?.consumed.includes(key);
    if (consumes || records.assets.get(user)?.reads.some(concerns)) users.add(user);
  }
  for (const [user, { reads }] of records.generated) if (reads.some(concerns)) users.add(user);
  users.delete(key);
  return [...users].sort();
}

function kindOf(key: string, { plan, table, records }: Survey): Explanation['kind'] {
  if (plan.jobs.has(key) || plan.failures.has(key)) return 'asset';
  if (table.sources.has(key)) return plan.partOf.has(key) ? 'part' : 'skipped';
  return records.assets.has(key) ? 'deleted' : 'generated';
}

/** A dry run leaves generators out. They run again whenever the manifest changes, which any change may cause. */
function nextFor(key: string, kind: Explanation['kind'], { changes }: BuildResult): string | undefined {
  if (kind === 'generated') return changes.length > 0 ? 'generated again: assets changed' : undefined;
  const change = changes.find((candidate) => candidate.key === key);
  return change && `${change.outcome}: ${change.reason}`;
}

/** `path` is a source path, an output path, or either file's path from `cwd`. */
export function explain(project: Project, path: string, cwd = process.cwd()): Promise<Explanation> {
  return project.withBuild({ dryRun: true }, async (dryRun) => {
    const survey = await surveyProject(project);
    const { plan, records } = survey;
    const key = findSubject(path, cwd, project.config, survey);
    const kind = kindOf(key, survey);
    const partOf = plan.partOf.get(key);
    const owner = kind === 'part' && partOf ? partOf : key;
    const record = (kind === 'generated' ? records.generated : records.assets).get(owner);
    const job = plan.jobs.get(key);
    const next = nextFor(owner, kind, dryRun);
    const diagnostics = dryRun.diagnostics.filter(({ file }) => [key, owner, `${key}.import.toml`].includes(file));
    let settings: SettingOrigin[] = [];
    try {
      settings = settingsOf(key, job, project, survey);
    } catch (error) {
      if (diagnostics.length === 0) diagnostics.push(diagnose(error, key));
    }
    return {
      key,
      kind,
      partOf: partOf === key ? undefined : partOf,
      type: record?.entry.type,
      plugins: kind === 'generated' ? [key] : (plan.jobs.get(owner)?.recipe.plugins ?? []),
      upToDate: next === undefined,
      next,
      lastBuild: record && { reason: record.reason, milliseconds: record.milliseconds },
      outputs: (record?.outputs ?? []).map(([output, , size]) => ({ path: output, size })),
      settings,
      reads: readsOf(key, job, owner === key ? record : undefined, survey),
      usedBy: usersOf(key, survey),
      diagnostics,
    };
  });
}
