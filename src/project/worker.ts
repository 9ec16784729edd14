import { KilnError } from '../base/errors.ts';
import { stepKey } from '../build/job-context.ts';
import { Kitchen } from '../build/kitchen.ts';
import { openRemote, SharedCache } from '../cache/remote/shared-cache.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import { inputKey, type Order } from '../workers/queue/connection.ts';
import { consume } from '../workers/queue/consumer.ts';
import { openProject, type Project, type ProjectOptions } from './project.ts';

export interface WorkerOptions extends ProjectOptions {
  /** Such as `redis://host:6379`. */
  queue: string;
  /** The shared cache, in place of the config's `[cache] remote`. */
  cache?: string;
  onMessage?(text: string): void;
}

export interface RunningWorker {
  /** Finishes the jobs in hand, then stops. */
  close(): Promise<void>;
}

async function serve({ config, registry, builder }: Project, { queue, onMessage = () => {} }: WorkerOptions) {
  if (!config.cache.remote)
    throw new KilnError('a worker needs the shared cache: give --cache, KILN_CACHE_REMOTE or [cache] remote');
  const cache = { ...config.cache, write: true };
  const remote = openRemote(config.cache.remote, cache, config.root);
  const { objects, scratch } = cacheLayout(config.cacheDir);
  const store = { folder: objects };
  const setup = () => ({ sources: [], store, staging: scratch, scratch, hashNames: false, metaFiles: false });
  const kitchen = new Kitchen({ pool: builder.workshop().pool, registry, store, setup });

  async function fulfil({ step: name, key }: Order, identity: string): Promise<void> {
    const started = performance.now();
    const { step, origin } = registry.stepNamed(name);
    if (origin.identity !== identity || (step.cache ?? 'shared') !== 'shared' || !/^[0-9a-f]{64}$/.test(key)) {
      throw new KilnError('this is not a job for a worker');
    }
    const shared = new SharedCache(remote, cache);
    const [done, order] = await Promise.all([shared.get(key), shared.get<{ input: unknown }>(inputKey(key))]);
    if (done) return;
    if (!order)
      throw new KilnError(
        shared.warning ?? "its input is not in the shared cache; is this the same cache as the build's?",
      );
    // Or a job could file one input's result under another's key.
    if (stepKey(step, origin, order.value.input) !== key) throw new KilnError('its input does not match its key');
    const output = await kitchen.runStep({ name, input: order.value.input });
    if (!(await shared.put(key, () => output)))
      throw new KilnError(shared.warning ?? 'its result is too large to share');
    onMessage(`cooked ${name} ${key.slice(0, 12)} in ${Math.round(performance.now() - started)} ms`);
  }

  const identities = [
    ...new Set(
      registry.plugins.filter(({ steps }) => steps?.length).map(({ name }) => registry.originOf(name).identity),
    ),
  ];
  // One more than there are threads, so that the next input arrives while they cook.
  const stop = await consume({
    address: queue,
    identities,
    concurrency: builder.options.jobs + 1,
    fulfil,
    say: onMessage,
  });
  return async () => {
    await stop();
    remote.close?.();
  };
}

export async function runWorker(options: WorkerOptions): Promise<RunningWorker> {
  const overrides = options.cache ? { ...options.overrides, cache: { remote: options.cache } } : options.overrides;
  const project = await openProject({ ...options, overrides, background: true });
  try {
    const stop = await serve(project, options);
    return { close: () => stop().finally(project.close) };
  } catch (error) {
    await project.close();
    throw error;
  }
}
