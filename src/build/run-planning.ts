import { sortedJson } from '../base/text.ts';
import type { PlanContext } from '../plugin/plugin.ts';
import { type Failure, toFailure } from '../workers/protocol.ts';
import { assetFor, bytesFor, pluginsOf, settingsOf } from './hook-inputs.ts';
import type { Declarations, Job, PlanRecord } from './job.ts';
import type { Workbench } from './job-context.ts';
import { createReadContext, Recorder, sourcePathFor } from './read-context.ts';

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
    const bytes = bytesFor(job);
    for (const plugin of pluginsOf(job, bench.registry)) {
      if (job.hook === 'inspect') await plugin.inspect?.(assetFor(job, plugin, bytes), context);
      else await plugin.plan?.(settingsOf(job, plugin, job.recipe.settings[plugin.name]), context);
    }
  } catch (error) {
    failure = toFailure(error);
  }
  recorder.throwIfFatal();
  return {
    record: { ...declared, basis: job.basis, reads: recorder.reads, warnings: [...recorder.warnings] },
    failure,
  };
}
