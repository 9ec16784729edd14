import { once } from '../base/once.ts';
import { compactPlainData } from '../cache/plain-data.ts';
import { Store } from '../cache/store.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Perform } from '../workers/protocol.ts';
import type { Question, Setup, StepCall, Work } from './job.ts';
import type { Workbench } from './job-context.ts';
import { writing } from './products.ts';
import { runCooking } from './run-cooking.ts';
import { runPlanning } from './run-planning.ts';
import { SourceTable } from './source-table.ts';

export interface StepResult {
  output: unknown;
  /** Bytes added to the cache. */
  cached: number;
}

async function runStep({ name, input, key }: StepCall, { registry, store }: Workbench): Promise<StepResult> {
  // Another job may have finished the same step since this one was asked for.
  const finished = key && store.get(key);
  if (finished) return { output: finished.value, cached: 0 };
  const output = compactPlainData(await registry.stepNamed(name).step.run(input as never));
  if (key) writing(() => store.put(key, output));
  return { output, cached: store.takeWritten() };
}

/** How any thread does the work that a pool hands it. */
export function createPerformer(registry: PluginRegistry): Perform<Setup, Work, Question> {
  let bench: Workbench | undefined;
  return async (setup, work, ask) => {
    if (bench?.setup !== setup) {
      bench = { registry, setup, store: new Store(setup.store), table: once(() => SourceTable.parse(setup.sources)) };
    }
    if ('step' in work) return runStep(work.step, bench);
    const { job } = work;
    return job.hook === 'plan' || job.hook === 'inspect' ? runPlanning(job, bench) : runCooking(job, bench, ask);
  };
}
