import { KilnError } from '../base/errors.ts';
import { openRemote, SharedCache } from '../cache/remote/shared-cache.ts';
import type { Store } from '../cache/store.ts';
import type { Config } from '../config/config.ts';
import type { QueueClient } from '../workers/queue/client.ts';
import { inputKey } from '../workers/queue/connection.ts';
import { isSoundEntry } from './foreign-entry.ts';
import type { Job, Product, StepCall } from './job.ts';
import { type JobEntry, jobKey, productKey, withReadList, writing } from './products.ts';

/** What other machines do for one build: the shared cache, and the queue's workers. */
export class Team {
  readonly #shared: SharedCache;
  readonly #store: Store;
  readonly #queue?: QueueClient;
  readonly #uploads: Promise<unknown>[] = [];
  /** Under `--force` nothing cached is used, though results are still shared. */
  readonly #fresh: boolean;

  private constructor(shared: SharedCache, store: Store, fresh: boolean, queue?: QueueClient) {
    this.#shared = shared;
    this.#store = store;
    this.#fresh = fresh;
    this.#queue = queue;
  }

  static async open(
    { cache, root }: Config,
    store: Store,
    { queue, force = false }: { queue?: string; force?: boolean },
  ): Promise<Team> {
    if (!cache.remote || (queue && !cache.write)) {
      throw new KilnError(
        'inputs reach the workers through the shared cache, so --queue needs [cache] remote and write = true',
      );
    }
    // First, since it may throw, and an open client would keep the process alive.
    const shared = new SharedCache(openRemote(cache.remote, cache, root), cache);
    const client = queue
      ? await (await import('../workers/queue/client.ts')).QueueClient.open(queue, cache.timeout)
      : undefined;
    return new Team(shared, store, force, client);
  }

  /** One of a job's entries in the shared cache. */
  async findEntry(job: Job, key: string): Promise<JobEntry | undefined> {
    return (await this.#shared.get(key, (value) => isSoundEntry(value, job)))?.value;
  }

  /** Uploads a job's product from the local cache, while the build goes on. */
  shareProduct(job: Job, { reads }: Product): void {
    const key = jobKey(job);
    const upload = async () => {
      if (!(await this.#upload(productKey(key, reads))) || reads.length === 0) return;
      const lists = withReadList(await this.findEntry(job, key), reads);
      await this.#shared.put(key, () => lists);
    };
    if (this.#shared.writable) this.#uploads.push(upload());
  }

  shareStep(key: string): void {
    if (this.#shared.writable) this.#uploads.push(this.#upload(key));
  }

  #upload(key: string): Promise<boolean> {
    return this.#shared.put(key, () => this.#store.get(key)?.value);
  }

  /** A step's result from the shared cache, or from a worker. Undefined if it has to be run here. */
  async obtainStep({ name, input }: StepCall, key: string, identity: string): Promise<{ value: unknown } | undefined> {
    let found = this.#fresh ? undefined : await this.#shared.get(key);
    if (!found && !this.#fresh && (await this.#queue?.hasWorkers(identity))) {
      const sent = await this.#shared.put(inputKey(key), () => ({ input }));
      if (sent && (await this.#queue?.submit(identity, { step: name, key }))) found = await this.#shared.get(key);
    }
    if (found) writing(() => this.#store.put(key, found.value));
    return found;
  }

  /** Waits for the uploads. Returns at most one warning for the cache and one for the queue. */
  async close(): Promise<string[]> {
    await Promise.all(this.#uploads);
    this.#queue?.close();
    this.#shared.close();
    return [this.#shared.warning, this.#queue?.warning].filter((warning) => warning !== undefined);
  }
}
