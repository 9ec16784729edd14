import { Pool } from '../workers/pool.ts';
import type { Perform } from '../workers/protocol.ts';
import type { BuilderOptions } from './builder.ts';
import type { OutputFolder } from './output-folder.ts';
import { createPerformer } from './perform.ts';
import { Recipes } from './recipes.ts';
import type { Planned } from './replan.ts';
import type { BuildOptions } from './result.ts';
import type { Scan } from './scan.ts';
import type { State } from './state.ts';
import { type Update, update } from './update.ts';

/** The part of a builder that only a build with work to do needs. It stays warm between builds. */
export class Workshop {
  readonly recipes: Recipes;
  readonly pool: Pool;
  readonly #options: BuilderOptions;
  #planned?: Planned;

  constructor(options: BuilderOptions) {
    const { config, registry, identity, worker, jobs, background } = options;
    this.#options = options;
    this.recipes = new Recipes(config, registry, identity);
    // Cooking here would hold up a remote's replies, and make it look slow.
    const perform =
      background || config.cache.remote ? undefined : (createPerformer(registry) as Perform<never, never, unknown>);
    this.pool = new Pool({ size: jobs, perform, ...worker, timeout: config.pluginTimeout });
    if (background) this.pool.warm();
  }

  async update(output: OutputFolder, state: State, scan: Scan, options: BuildOptions): Promise<Update> {
    const { config, registry } = this.#options;
    const session = { config, registry, recipes: this.recipes, pool: this.pool, output, state, planned: this.#planned };
    const done = await update(session, scan, options);
    this.#planned = done.planned;
    return done;
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
