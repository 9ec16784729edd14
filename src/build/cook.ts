import { type Diagnostic, diagnose, KilnError } from '../base/errors.ts';
import { sortedJson } from '../base/text.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import type { Request } from '../plugin/plugin.ts';
import type { Row } from './file-index.ts';
import {
  isFatal,
  type Job,
  type JobRecord,
  type Made,
  type Product,
  type Question,
  type Read,
  type Staged,
} from './job.ts';
import { entryAnswer } from './job-context.ts';
import type { Kitchen } from './kitchen.ts';
import { type Plan, sameBasis } from './plan.ts';
import { type JobEntry, jobKey, productKey, type StoredProduct, storeProduct } from './products.ts';
import { notFound } from './read-context.ts';
import { describeChange, describeRead } from './reasons.ts';
import type { SourceTable } from './source-table.ts';
import { stage } from './stage.ts';
import { locateTool, toolAnswer } from './tool-identity.ts';

export type Result =
  | { outcome: 'unchanged' | 'cooked' | 'restored'; record: JobRecord; staged?: Staged[] }
  | { outcome: 'failed'; error: Diagnostic }
  /** In a dry run: it would be cooked. */
  | { outcome: 'stale'; reason: string };

export interface CookOptions {
  plan: Plan;
  table: SourceTable;
  kitchen: Kitchen;
  root: string;
  staging: string;
  tools: Map<string, Row>;
  /** What lies in the output folder now. */
  present: ReadonlyMap<string, Row>;
  /** The last build's records, by key. */
  known: ReadonlyMap<string, JobRecord>;
  /** Entries of assets that this build leaves as they are. */
  untouched: ReadonlyMap<string, ManifestEntry>;
  force?: boolean;
  dryRun?: boolean;
  onResult(key: string, result: Result): void;
}

const SHARED_FROM_BYTES = 1 << 14;

/** Copies, and small sources with quick settings, are cooked sooner than a remote can answer. */
const isWorthSharing = ({ recipe, bytes }: Job) =>
  recipe.plugins.length > 0 && (recipe.costly || bytes >= SHARED_FROM_BYTES);

/** Brings each job up to date by the cheapest means: its record, the cache, or its plugins. */
export class Cook {
  readonly results = new Map<string, Result>();
  readonly #options: CookOptions;
  readonly #running = new Map<string, Promise<Result>>();
  /** Which assets each one is waiting for. */
  readonly #waits = new Map<string, Set<string>>();
  /** An error that is no asset's fault, and ends the build. */
  #fatal?: unknown;

  constructor(options: CookOptions) {
    this.#options = options;
  }

  async all(jobs: Iterable<Job>): Promise<void> {
    const { known, force } = this.#options;
    const stale: Job[] = [];
    for (const job of jobs) {
      const record = known.get(job.key);
      if (record && !force && this.#plainlyHolds(job, record))
        this.results.set(job.key, { outcome: 'unchanged', record });
      else stale.push(job);
    }
    // Large jobs go first, so that none is left running alone.
    await Promise.all(stale.sort((a, b) => b.bytes - a.bytes).map((job) => this.#start(job)));
    await Promise.all(this.#running.values());
    if (this.#fatal) throw this.#fatal;
  }

  /** The common case, decided with no waiting. */
  #plainlyHolds(job: Job, record: JobRecord): boolean {
    const { table } = this.#options;
    // A job outlives a build only under a watcher, which also vouches for the outputs. It need not be compared again.
    if (record.basis !== job.basis) {
      if (!sameBasis(record.basis, job.basis) || this.#lostOutput(record)) return false;
      record.basis = job.basis;
    }
    return record.reads.every(([kind, question, answer]) => table.answer(kind, question) === answer);
  }

  #lostOutput({ outputs }: Product): string | undefined {
    for (const output of outputs) if (this.#options.present.get(output[0])?.[0] !== output[1]) return output[0];
    return undefined;
  }

  #start(job: Job): Promise<Result> {
    const done = this.results.get(job.key);
    if (done) return Promise.resolve(done);
    let running = this.#running.get(job.key);
    if (!running) {
      running = Promise.resolve()
        .then(() => this.#update(job))
        .catch((error): Result => {
          if (isFatal(error)) this.#fatal ??= error;
          return { outcome: 'failed', error: diagnose(error, job.key) };
        })
        .then((result) => {
          this.results.set(job.key, result);
          if (!this.#fatal) this.#options.onResult(job.key, result);
          return result;
        });
      this.#running.set(job.key, running);
    }
    return running;
  }

  async #update(job: Job): Promise<Result> {
    const { known, kitchen, force, dryRun, staging } = this.#options;
    const previous = known.get(job.key);
    let reason = force ? 'it was forced' : describeChange(previous?.basis, job);
    if (!reason) {
      const record = previous as JobRecord;
      const changed = await this.#firstChanged(job, record.reads);
      const lost = this.#lostOutput(record);
      if (!changed && !lost) return { outcome: 'unchanged', record };
      reason = changed ? describeRead(changed) : `its output "${lost}" was missing or altered`;
    }
    const toRecord = (product: Product): JobRecord => {
      const previousSize = previous?.outputs.reduce((sum, output) => sum + output[2], 0);
      const { reads, entry, variants, outputs, warnings, milliseconds } = product;
      return { reads, entry, variants, outputs, warnings, milliseconds, basis: job.basis, reason, previousSize };
    };

    const stored = force ? undefined : await this.#find(job);
    if (stored) {
      const record = toRecord(stored.product);
      if (!this.#lostOutput(record)) return { outcome: previous ? 'restored' : 'unchanged', record };
      return {
        outcome: 'restored',
        record,
        staged: dryRun ? [] : stage(staging, record.outputs, stored.contents, job.source),
      };
    }
    if (dryRun) return { outcome: 'stale', reason };
    const { product, staged, cached } = await kitchen.runJob<Made>(job, (question) => this.#answer(job, question));
    kitchen.cached += cached;
    if (isWorthSharing(job)) kitchen.team?.shareProduct(job, product);
    return { outcome: 'cooked', record: toRecord(product), staged };
  }

  async #find(job: Job): Promise<StoredProduct | undefined> {
    const { kitchen, dryRun } = this.#options;
    const { store, storeWasEmpty, team } = kitchen;
    const local = storeWasEmpty ? undefined : await this.#findIn(job, (key) => store.get<JobEntry>(key)?.value);
    if (local || !team || !isWorthSharing(job)) return local;
    const fetched = await this.#findIn(job, (key) => team.findEntry(job, key));
    if (fetched && !dryRun) storeProduct(store, jobKey(job), fetched);
    return fetched;
  }

  async #findIn(
    job: Job,
    get: (key: string) => Promise<JobEntry | undefined> | JobEntry | undefined,
  ): Promise<StoredProduct | undefined> {
    const key = jobKey(job);
    const entry = await get(key);
    if (!entry || 'product' in entry) return entry;
    for (const reads of entry.readLists) {
      if (await this.#firstChanged(job, reads)) continue;
      const found = await get(productKey(key, reads));
      return found && 'product' in found ? found : undefined;
    }
    return undefined;
  }

  /**
   * Reads are checked in the order they were made, up to the first that differs. A job is pure, so it would make
   * each of those again: checking never waits for an asset that cooking would not wait for.
   */
  async #firstChanged(job: Job, reads: Read[]): Promise<Read | undefined> {
    const { table, root, tools } = this.#options;
    for (const read of reads) {
      const [kind, question, answer] = read;
      let current = kind === 'tool' ? toolAnswer(question, root, tools) : table.answer(kind, question);
      current ??= await this.#resolve(job.key, ...(JSON.parse(question) as [string, Request])).then(
        entryAnswer,
        () => '',
      );
      if (current !== answer) return read;
    }
    return undefined;
  }

  async #answer(job: Job, question: Question): Promise<unknown> {
    const { kitchen, root, tools } = this.#options;
    if ('step' in question) return kitchen.runStep(question.step);
    if ('tool' in question) return locateTool(question.tool, root, tools);
    return this.#resolve(job.key, question.asset, question.request);
  }

  #pathOfWaits(from: string, to: string, seen = new Set<string>()): string[] | undefined {
    if (from === to) return [to];
    for (const next of this.#waits.get(from) ?? []) {
      const rest = seen.has(next) ? undefined : this.#pathOfWaits(next, to, seen.add(next));
      if (rest) return [from, ...rest];
    }
    return undefined;
  }

  async #resolve(asker: string, key: string, request: Request): Promise<ManifestEntry> {
    const { plan, table, untouched } = this.#options;
    const kept = untouched.get(key);
    if (kept) return kept;
    const job = plan.jobs.get(key);
    if (!job) {
      if (plan.failures.has(key)) throw new KilnError(`it needs "${key}", which failed`);
      if (!table.sources.has(key)) throw notFound(key, table);
      const owner = plan.partOf.get(key);
      throw new KilnError(
        `it needs "${key}", which is ${owner ? `only a part of ${owner}` : 'left out by skip or platforms'}`,
      );
    }
    const cycle = this.#pathOfWaits(key, asker);
    if (cycle) throw new KilnError(`these assets wait for each other in a cycle: ${[asker, ...cycle].join(' → ')}`);
    this.#waits.getOrInsert(asker, new Set()).add(key);
    const result = await this.#start(job);
    this.#waits.get(asker)?.delete(key);
    if (!('record' in result)) throw new KilnError(`it needs "${key}", which failed`);
    return result.record.variants?.[sortedJson(request)] ?? result.record.entry;
  }
}
