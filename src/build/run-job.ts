import { sha256 } from '../base/hash.ts';
import { splitPath } from '../base/paths.ts';
import { sortedJson } from '../base/text.ts';
import { resolveSettings, type Unresolved } from '../config/settings.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import type { AnyPlugin, Asset, PlanContext, Request } from '../plugin/plugin.ts';
import { type Ask, type Failure, toFailure } from '../workers/protocol.ts';
import { Emitter } from './emitter.ts';
import type { Declarations, Job, Made, PlanRecord, Product, Question } from './job.ts';
import { createJobContext, type Workbench } from './job-context.ts';
import { jobKey, stage, storeProduct } from './products.ts';
import { createReadContext, Recorder, sourcePathFor } from './read-context.ts';
import { readSource } from './source-table.ts';

const NO_BYTES = new Uint8Array();

/** Parsed once for all the jobs that share a table. */
const parsed = new WeakMap<Unresolved, unknown>();

function settingsOf(plugin: AnyPlugin, table: Unresolved, request?: Request): unknown {
  if (request?.[plugin.name]) return resolveSettings(plugin, table, request[plugin.name]);
  if (!parsed.has(table)) parsed.set(table, resolveSettings(plugin, table));
  return parsed.get(table);
}

function pluginsOf(job: Job, bench: Workbench): AnyPlugin[] {
  return job.recipe.plugins.map((name) => bench.registry.byName(name) as AnyPlugin);
}

function assetFor(job: Job, plugin: AnyPlugin, bytes: Uint8Array, request?: Request): Asset<unknown> {
  return {
    ...splitPath(job.key),
    path: job.key,
    stem: job.stem,
    bytes,
    settings: settingsOf(plugin, job.recipe.settings[plugin.name], request),
    members: job.members.map(({ path, settings }) => ({ path, settings: settingsOf(plugin, settings) })),
  };
}

/** What was declared before a failure still counts, so that a broken model's buffer is not shipped in its place. */
export async function runPlanning(job: Job, bench: Workbench): Promise<{ record: PlanRecord; failure?: Failure }> {
  const recorder = new Recorder();
  const declared: Declarations = { groups: [], consumed: [], requests: [] };
  const at = (path: string) => sourcePathFor(job, path);
  const context: PlanContext = {
    ...createReadContext(job, bench.table, recorder),
    group: (key, members) => void declared.groups.push([at(key), members.map(at)]),
    consume: (path) => void declared.consumed.push(at(path)),
    request: (path, request = {}) => void declared.requests.push([at(path), JSON.parse(sortedJson(request))]),
  };
  let failure: Failure | undefined;
  try {
    const bytes = job.source ? readSource(job.source) : NO_BYTES;
    for (const plugin of pluginsOf(job, bench)) {
      if (job.hook === 'inspect') await plugin.inspect?.(assetFor(job, plugin, bytes), context);
      else await plugin.plan?.(settingsOf(plugin, job.recipe.settings[plugin.name]), context);
    }
  } catch (error) {
    failure = toFailure(error);
  }
  return {
    record: { ...declared, basis: job.basis, reads: recorder.reads, warnings: [...recorder.warnings] },
    failure,
  };
}

/** Describes an asset for tools that read one file at a time. */
function emitMetaFile(job: Job, emitter: Emitter, entry: ManifestEntry, dependencies: string[]): void {
  const [output] = entry.files;
  const text = sortedJson({
    source: job.key,
    output,
    type: entry.type,
    files: entry.files,
    dependencies,
    meta: entry.meta,
  });
  emitter.emit(`/${output}.meta.json`, `${text}\n`, { fixedName: true, support: true });
  entry.support = [...new Set([...(entry.support ?? []), `${output}.meta.json`])];
}

function mergeVariants(entries: ManifestEntry[]): ManifestEntry {
  const all = (list: (entry: ManifestEntry) => string[]) => [...new Set(entries.flatMap(list))];
  const support = all((entry) => entry.support ?? []);
  return {
    ...entries[0],
    files: all((entry) => entry.files),
    dependencies: all((entry) => entry.dependencies).sort(),
    ...(support.length > 0 && { support }),
  };
}

/** Runs a source's plugins, once for each different set of settings that its requests lead to. */
export async function runCooking(job: Job, bench: Workbench, ask: Ask<Question>): Promise<Made> {
  const start = performance.now();
  const recorder = new Recorder();
  const emitter = new Emitter(job, bench.setup.hashNames && job.hook === 'process');
  const plugins = pluginsOf(job, bench);
  const bytes = job.source && plugins.length > 0 ? readSource(job.source) : NO_BYTES;
  const bySettings = new Map<string, ManifestEntry>();
  const variants: Record<string, ManifestEntry> = {};
  const resolved = new Set<string>();

  for (const request of job.requests.length > 0 ? job.requests : [undefined]) {
    const assets = plugins.map((plugin) => assetFor(job, plugin, bytes, request));
    const settings = job.requests.length > 1 ? sortedJson(assets.map((asset) => asset.settings)) : '';
    if (!bySettings.has(settings)) {
      if (bySettings.size > 0) emitter.nextVariant();
      if (plugins.length === 0 && job.source)
        emitter.add(`/${job.key}`, { hash: job.source.hash, size: job.source.size });
      const context =
        plugins.length > 0 &&
        createJobContext(job, bench, recorder, emitter, async (question) => {
          const answer = await ask(question);
          if ('asset' in question) for (const file of (answer as ManifestEntry).files) resolved.add(file);
          return answer;
        });
      for (const [index, plugin] of plugins.entries()) {
        const asset = assets[index];
        if (bySettings.size > 0) asset.stem += `.${sha256(sortedJson(request)).slice(0, 6)}`;
        if (!context) continue;
        const [mainBefore] = emitter.entry.files;
        if (job.manifest) await plugin.finalize?.(JSON.parse(job.manifest), context, asset.settings);
        else await plugin.process?.(asset, context);
        if (index === 0 || emitter.entry.files[0] !== mainBefore) emitter.entry.type = plugin.type ?? plugin.name;
      }
      emitter.entry.type ||= 'file';
      emitter.entry.dependencies.sort();
      bySettings.set(settings, emitter.entry);
    }
    if (request) variants[sortedJson(request)] = bySettings.get(settings) as ManifestEntry;
  }

  const entry = bySettings.size > 1 ? mergeVariants([...bySettings.values()]) : emitter.entry;
  if (bench.setup.metaFiles && job.hook === 'process' && entry.files.length > 0)
    emitMetaFile(job, emitter, entry, [...resolved].sort());
  const outputs = [...emitter.outputs.values()];
  const product: Product = {
    reads: recorder.reads,
    entry,
    variants: bySettings.size > 1 ? variants : undefined,
    outputs: outputs.map(({ path, hash, size }) => [path, hash, size]),
    warnings: [...recorder.warnings],
    milliseconds: Math.round((performance.now() - start) * 10) / 10,
  };
  const contents = outputs.map((output) => output.bytes ?? null);
  storeProduct(bench.store, jobKey(job), { product, contents });
  return { product, staged: stage(bench.setup.staging, contents, job.source), cached: bench.store.takeWritten() };
}
