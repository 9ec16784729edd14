import { existsSync } from 'node:fs';
import { once } from '../base/once.ts';
import { weighPlainData } from '../cache/plain-data.ts';
import { Store } from '../cache/store.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Pool, Task } from '../workers/pool.ts';
import { TASK_WEIGHT } from '../workers/task-queue.ts';
import type { Job, Question, Setup, StepCall } from './job.ts';
import type { StepResult } from './perform.ts';
import type { BuildEvent } from './result.ts';
import type { Team } from './team.ts';

/** A step that is worth sharing is worth a thread, however small its input. */
const COSTLY_WEIGHT = 1 << 17;
const LARGE_SOURCE_BYTES = 1 << 20;
const MOST_BYTES_AWAY = 1 << 29;

export interface KitchenOptions {
  pool: Pool;
  registry: PluginRegistry;
  /** Only a build that runs something needs it. */
  setup(): Setup;
  store: Setup['store'];
  onEvent?(event: BuildEvent): void;
}

/** Where one build's jobs and steps run. */
export class Kitchen {
  readonly store: Store;
  /** Then no job need be looked up in it. */
  readonly storeWasEmpty: boolean;
  /** Bytes that threads added to the cache. */
  cached = 0;
  /** Present when the project has a shared cache. */
  team?: Team;
  readonly #options: KitchenOptions;
  readonly #setup: () => Setup;
  readonly #steps = new Map<string, Promise<unknown>>();
  #bytesAway = 0;

  constructor(options: KitchenOptions) {
    this.#options = options;
    this.#setup = once(options.setup);
    this.store = new Store(options.store);
    this.storeWasEmpty = !existsSync(options.store.folder);
  }

  async #run<T>(name: string, category: string, task: Omit<Task<Question>, 'setup'>): Promise<T> {
    const { value, thread, start, end } = await this.#options.pool.run<T, Question>({ ...task, setup: this.#setup() });
    this.#options.onEvent?.({ kind: 'span', name, category, thread, start, end });
    return value;
  }

  runJob<T>(job: Job, answer?: (question: Question) => Promise<unknown>): Promise<T> {
    const weight = TASK_WEIGHT * (1 + job.members.length) + job.bytes;
    const category = job.hook === 'process' ? job.recipe.plugins.join(' ') || 'copy' : job.hook;
    // Its steps will come all at once, and a thread can start while it decodes.
    if (job.recipe.costly && job.bytes > LARGE_SOURCE_BYTES) this.#options.pool.startOne();
    const early = job.requests.length > 0;
    const task = { work: { job }, weight, urgent: false, early, guarded: !job.recipe.builtIn, answer };
    return this.#run(job.key, category, task);
  }

  /** Equal steps that are asked for at the same time run once, and one that has failed is not tried again. */
  runStep(call: StepCall): Promise<unknown> {
    const { key } = call;
    if (!key) return this.#runStep(call);
    const known = this.#steps.get(key);
    if (known) return known;
    const running = this.#runStep(call).then((output) => {
      this.#steps.delete(key);
      return output;
    });
    this.#steps.set(key, running);
    return running;
  }

  async #runStep(call: StepCall): Promise<unknown> {
    const { step, origin } = this.#options.registry.stepNamed(call.name);
    const isShared = (step.cache ?? 'shared') === 'shared';
    const bytes = weighPlainData(call.input);
    const team = isShared && this.team;
    if (team && call.key) {
      const found = await this.#whileAway(bytes, team.obtainStep(call, call.key, origin.identity));
      if (found) return found.value;
    }
    const weight = bytes + (isShared ? COSTLY_WEIGHT : TASK_WEIGHT);
    const task = { work: { step: call }, weight, urgent: true, guarded: !origin.builtIn };
    const { output, cached } = await this.#run<StepResult>(call.name, 'step', task);
    this.cached += cached;
    if (team && call.key) team.shareStep(call.key);
    return output;
  }

  /** A job whose steps are on other machines holds memory but no slot, so their inputs' size is what limits new jobs. */
  async #whileAway<T>(bytes: number, waiting: Promise<T>): Promise<T> {
    const account = (change: number) => {
      this.#bytesAway += change;
      this.#options.pool.holdBack(this.#bytesAway > MOST_BYTES_AWAY);
    };
    account(bytes);
    return waiting.finally(() => account(-bytes));
  }
}
