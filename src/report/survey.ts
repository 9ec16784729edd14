import { Kitchen } from '../build/kitchen.ts';
import { type Plan, planBuild } from '../build/plan.ts';
import type { Recipes } from '../build/recipes.ts';
import { scan } from '../build/scan.ts';
import { SourceTable } from '../build/source-table.ts';
import type { Records } from '../build/state.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import type { Project } from '../project/project.ts';

/** A project's sources and jobs as they are now, beside the records of its last build. */
export interface Survey {
  table: SourceTable;
  recipes: Recipes;
  plan: Plan;
  records: Records;
}

export async function surveyProject({ builder, config, registry }: Project): Promise<Survey> {
  const state = builder.state();
  const records = state.records();
  const table = SourceTable.fromScan(scan(config, builder.options.projectFiles, state.sources()));
  const { recipes, pool } = builder.workshop();
  const { objects, scratch } = cacheLayout(config.cacheDir);
  const store = { folder: objects };
  // Planning hooks emit nothing, so how outputs are staged and named does not matter.
  const setup = () => ({
    sources: table.serialize(),
    store,
    staging: scratch,
    scratch,
    hashNames: false,
    metaFiles: false,
  });
  const kitchen = new Kitchen({ pool, registry, store, setup });
  const plan = await planBuild({
    config,
    registry,
    recipes,
    table,
    known: records.plans,
    run: (job) => kitchen.runJob(job),
  });
  return { table, recipes, plan, records };
}
