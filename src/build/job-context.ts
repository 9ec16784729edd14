import { posix } from 'node:path';
import { breathe } from '../base/breathe.ts';
import { KilnError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { splitPath } from '../base/paths.ts';
import { sortedJson } from '../base/text.ts';
import { hashPlainData } from '../cache/plain-data.ts';
import type { Store } from '../cache/store.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import type { Context, Request } from '../plugin/plugin.ts';
import type { Origin, PluginRegistry } from '../plugin/registry.ts';
import type { Step } from '../plugin/step.ts';
import type { Ask } from '../workers/protocol.ts';
import type { Emitter } from './emitter.ts';
import type { Job, Question, Setup } from './job.ts';
import { writing } from './products.ts';
import { createReadContext, type Recorder, sourcePathFor } from './read-context.ts';
import type { SourceTable } from './source-table.ts';
import type { LocatedTool } from './tool-identity.ts';

/** What a thread has for running the jobs of one build. */
export interface Workbench {
  registry: PluginRegistry;
  setup: Setup;
  store: Store;
  table(): SourceTable;
}

export const entryAnswer = (entry: ManifestEntry): string => sha256(sortedJson(entry));

export const stepKey = (step: Step<never, unknown>, origin: Origin, input: unknown): string =>
  sha256(`${origin.identity} ${step.name} ${step.version} ${hashPlainData(input)}`);

/** One job under way. */
export interface Run {
  job: Job;
  bench: Workbench;
  ask: Ask<Question>;
  recorder: Recorder;
  emitter: Emitter;
  /** The files of every asset that it resolved. */
  linked: Set<string>;
}

/** `variant` is what another asset asked of this one. */
export function createJobContext({ job, bench, ask, recorder, emitter, linked }: Run, variant?: Request): Context {
  const reading = createReadContext(job, bench.table, recorder);
  const memos = new Map<string, unknown>();
  return {
    ...reading,
    settings: (plugin, request) =>
      reading.settings(plugin, { ...variant?.[plugin.name], ...request } as typeof request),
    emit: (name, data, options) => emitter.emit(name, data, options),
    describe: (meta) => emitter.describe(meta),

    async resolve(path, request = {}) {
      const asset = sourcePathFor(job, path);
      const read = recorder.record('asset', sortedJson([asset, request]));
      const entry = (await ask({ asset, request })) as ManifestEntry;
      read[2] = entryAnswer(entry);
      for (const file of entry.files) linked.add(file);
      if (!emitter.entry.dependencies.includes(asset)) emitter.entry.dependencies.push(asset);
      return structuredClone(entry);
    },
    link: (file) => posix.relative(`/${splitPath(job.key).folder}`, `/${file}`),

    async step<Output>(given: { name: string }, input: unknown) {
      const name = bench.registry.nameOf(given);
      const { step, origin } = bench.registry.stepNamed(name);
      const key = step.cache === 'none' ? undefined : stepKey(step, origin, input);
      const cached = key && bench.store.get<Output>(key);
      return cached ? cached.value : ((await recorder.guard(() => ask({ step: { name, input, key } }))) as Output);
    },

    async remember<T>(about: unknown, create: () => T | Promise<T>) {
      const key = sha256(`${job.recipe.codeHash} ${hashPlainData(about)}`);
      const cached = bench.store.get<T>(key);
      if (cached) return cached.value;
      const value = await create();
      await breathe();
      writing(() => bench.store.put(key, value));
      return value;
    },

    memo<T>(key: string, create: () => T) {
      if (!memos.has(key)) memos.set(key, create());
      return memos.get(key) as T;
    },

    async run(tool) {
      if (tool.command.length === 0) throw new KilnError('the command is empty');
      const question = JSON.stringify([tool.command, tool.uses ?? []]);
      const read = recorder.record('tool', question);
      // Or every job in the queue would get as far as this, and all their programs would start together.
      const located = (await ask({ tool: question }, { keepSlot: true })) as LocatedTool;
      read[2] = located.hash;
      const { runTool } = await import('./tool.ts');
      return recorder.guard(() => runTool(tool, located, bench.setup.scratch));
    },
  };
}
