import { setMaxListeners } from 'node:events';
import { codeOf, KilnError, messageOf } from '../../base/errors.ts';
import type { CacheTable } from '../../config/cache-table.ts';
import { locate } from '../../config/locations.ts';
import { seal, unseal } from '../store.ts';
import { folderRemote } from './folder.ts';
import { httpRemote } from './http.ts';
import { MAX_ENTRY_BYTES, type Remote } from './remote.ts';
import { s3Remote } from './s3.ts';
import { SLOWEST_BYTES_PER_MS } from './transport.ts';

const CONCURRENCY = 16;
/** A request may take this long, and the time for its bytes, before it counts against the remote. */
const FAIR_LATENCY_MS = 750;
/** No single request is waited for longer than this, however it trickles. */
const LONGEST_REQUEST_MS = 120_000;

export function openRemote(address: string, table: CacheTable, root: string): Remote {
  if (!/^[a-z][a-z\d]+:\/\//i.test(address)) return folderRemote(locate(root, address), table.write);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === 's3:') return s3Remote(url, table);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return httpRemote(url, table.timeout);
  throw new KilnError('cache.remote must be a folder, an http(s):// address, or s3://bucket/prefix');
}

/**
 * A remote for the length of one build. No call fails: once the remote errs or has wasted `timeout` seconds, it is
 * dropped, every read is a miss, and `warning` says why.
 */
export class SharedCache {
  readonly #remote: Remote;
  readonly #timeoutMs: number;
  readonly #dropped = new AbortController();
  readonly #waiting: (() => void)[] = [];
  #writable: boolean;
  #active = 0;
  #wastedMs = 0;
  #trouble?: string;

  constructor(remote: Remote, { write, timeout }: CacheTable) {
    this.#remote = remote;
    this.#writable = write;
    this.#timeoutMs = timeout * 1000;
    setMaxListeners(0, this.#dropped.signal);
  }

  get writable(): boolean {
    return this.#writable && !this.#dropped.signal.aborted;
  }

  get warning(): string | undefined {
    const trouble = this.#trouble ?? this.#remote.doubt?.();
    return trouble && `the shared cache ${this.#remote.name} ${this.#trouble ? '' : 'was of no use: '}${trouble}`;
  }

  /** `accept` may refuse a value that is whole but makes no sense. */
  async get<T>(
    key: string,
    accept: (value: unknown) => value is T = (_): _ is T => true,
  ): Promise<{ value: T } | undefined> {
    const entry = await this.#request((signal) => this.#remote.get(key, signal), 0).catch((error) => this.#drop(error));
    if (!entry) return undefined;
    try {
      const found = unseal(key, entry);
      if (found && accept(found.value)) return { value: found.value };
    } catch {
      // Sealed, but not by Kiln.
    }
    this.#trouble ??= 'holds damaged entries, which were cooked here instead';
    return undefined;
  }

  /** `value` is called only when its turn comes, so that waiting uploads hold no memory. True if it was stored. */
  async put(key: string, value: () => unknown): Promise<boolean> {
    let stored = false;
    const upload = async (signal: AbortSignal) => {
      // A value that has left the local cache in the meantime must not be shared as "undefined".
      const found = this.writable ? await value() : undefined;
      const entry = found === undefined ? undefined : Buffer.concat(seal(key, found));
      if (!entry || entry.length > MAX_ENTRY_BYTES) return undefined;
      await this.#remote.put(key, entry, signal);
      stored = true;
      return entry;
    };
    await this.#request(upload, 1).catch((error) => {
      // Reads go on: a key that may read but not write is a common mistake.
      this.#trouble ??= `could not be written to: ${describe(error)}`;
      this.#writable = false;
    });
    return stored;
  }

  #drop(error: unknown): undefined {
    if (!this.#dropped.signal.aborted) this.#trouble = `was left out of this build: ${describe(error)}`;
    this.#dropped.abort();
    return undefined;
  }

  /** Reads go ahead of uploads, since jobs wait for them. */
  async #request(
    send: (signal: AbortSignal) => Promise<Uint8Array | undefined>,
    rank: 0 | 1,
  ): Promise<Uint8Array | undefined> {
    const { signal } = this.#dropped;
    if (this.#active < CONCURRENCY) this.#active++;
    else await new Promise<void>((turn) => this.#waiting[rank === 0 ? 'push' : 'unshift'](turn));
    let timer: NodeJS.Timeout | undefined;
    try {
      if (signal.aborted) return undefined;
      const started = performance.now();
      const deadline = new Promise<never>((_, reject) => {
        timer = setTimeout(
          () => reject(new KilnError('it did not answer')),
          Math.max(LONGEST_REQUEST_MS, this.#timeoutMs),
        );
      });
      const bytes = await Promise.race([send(signal), deadline]);
      this.#wastedMs += Math.max(
        0,
        performance.now() - started - FAIR_LATENCY_MS - (bytes?.length ?? 0) / SLOWEST_BYTES_PER_MS,
      );
      if (this.#wastedMs > this.#timeoutMs * CONCURRENCY) this.#drop(new KilnError('it is too slow'));
      return bytes;
    } finally {
      clearTimeout(timer);
      const next = this.#waiting.pop();
      if (next) next();
      else this.#active--;
    }
  }

  close(): void {
    this.#remote.close?.();
  }
}

/** Only Kiln's own messages and system codes are shown. Others could quote a header that holds a secret. */
function describe(error: unknown): string {
  return error instanceof KilnError ? messageOf(error) : (codeOf(error) ?? (error as Error).name);
}
