import { sha256 } from '../base/hash.ts';
import { sortedJson } from '../base/text.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import type { Request } from '../plugin/plugin.ts';
import type { Ask } from '../workers/protocol.ts';
import { Emitter } from './emitter.ts';
import { assetFor, bytesFor, pluginsOf } from './hook-inputs.ts';
import type { Job, Made, Product, Question } from './job.ts';
import { createJobContext, type Run, type Workbench } from './job-context.ts';
import { jobKey, storeProduct } from './products.ts';
import { Recorder } from './read-context.ts';
import { stage } from './stage.ts';

/** Runs a job's plugins under one request. Every variant but the first gets a stem of its own. */
async function cookVariant(run: Run, bytes: Uint8Array, request: Request | undefined, isFirst: boolean) {
  const { job, bench, emitter } = run;
  const plugins = pluginsOf(job, bench.registry);
  const entry = emitter.startVariant();
  if (!job.manifest && !plugins.some(({ process }) => process)) {
    emitter.emitSource();
    return entry;
  }
  const context = createJobContext(run, request);
  for (const plugin of plugins) {
    const asset = assetFor(job, plugin, bytes, request);
    if (!isFirst) asset.stem += `.${sha256(sortedJson(request)).slice(0, 6)}`;
    const [mainBefore] = entry.files;
    try {
      if (job.manifest) await plugin.finalize?.(JSON.parse(job.manifest), context, asset.settings);
      else await plugin.process?.(asset, context);
    } finally {
      run.recorder.throwIfFatal();
    }
    if (plugin === plugins[0] || entry.files[0] !== mainBefore) entry.type = plugin.type ?? plugin.name;
  }
  entry.dependencies.sort();
  return entry;
}

/** What is left of a request once the user's own settings have beaten it. Requests that agree here are one variant. */
function effectOf(request: Request | undefined, { recipe }: Job): string {
  return sortedJson(Object.entries(recipe.settings).map(([name, { given }]) => ({ ...request?.[name], ...given })));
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

/** Describes an asset for tools that read one file at a time. */
function emitMetaFile({ job, emitter, linked }: Run, entry: ManifestEntry): void {
  const { type, files, meta } = entry;
  const path = `${files[0]}.meta.json`;
  const text = sortedJson({ source: job.key, output: files[0], type, files, dependencies: [...linked].sort(), meta });
  emitter.emit(`/${path}`, `${text}\n`, { fixedName: true, support: true });
  entry.support = [...new Set([...(entry.support ?? []), path])];
}

/** Cooks a job, files the product in the cache, and stages its outputs. */
export async function runCooking(job: Job, bench: Workbench, ask: Ask<Question>): Promise<Made> {
  const start = performance.now();
  const { setup, store } = bench;
  const bytes = bytesFor(job);
  const emitter = new Emitter(job, bytes, setup.hashNames && job.hook === 'process');
  const run: Run = { job, bench, ask, emitter, recorder: new Recorder(), linked: new Set() };

  const byEffect = new Map<string, ManifestEntry>();
  const variants: Record<string, ManifestEntry> = {};
  for (const request of job.requests.length > 0 ? job.requests : [undefined]) {
    const effect = job.requests.length > 1 ? effectOf(request, job) : '';
    const variant = byEffect.get(effect) ?? (await cookVariant(run, bytes, request, byEffect.size === 0));
    byEffect.set(effect, variant);
    if (request) variants[sortedJson(request)] = variant;
  }
  const entry = byEffect.size > 1 ? mergeVariants([...byEffect.values()]) : emitter.entry;
  if (job.source && !job.recipe.builtIn && emitter.outputs.size === 0) {
    run.recorder.warnings.add(`${job.recipe.plugins.join(' and ')} emitted nothing for it, so it is not shipped`);
  }
  if (setup.metaFiles && job.hook === 'process' && entry.files.length > 0) emitMetaFile(run, entry);

  const emitted = [...emitter.outputs.values()];
  const product: Product = {
    reads: run.recorder.reads,
    entry,
    variants: byEffect.size > 1 ? variants : undefined,
    outputs: emitted.map(({ path, hash, size }) => [path, hash, size]),
    warnings: [...run.recorder.warnings],
    milliseconds: Math.round((performance.now() - start) * 10) / 10,
  };
  const contents = emitted.map((output) => output.bytes);
  const cached = emitted.map((output) => (output.hash === job.source?.hash ? null : output.bytes));
  storeProduct(store, jobKey(job), { product, contents: cached });
  return { product, staged: stage(setup.staging, product.outputs, contents, job.source), cached: store.takeWritten() };
}
