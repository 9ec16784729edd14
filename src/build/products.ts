import { KilnError, messageOf } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import type { Store } from '../cache/store.ts';
import { CANNOT_WRITE, type Job, type Product, type Read } from './job.ts';

// How a job's product is kept. One that read nothing lies under the job's key. For any other, that key holds the
// lists of reads seen lately, and each product lies under a hash of the key and its reads.

export interface StoredProduct {
  product: Product;
  /** For each output. Null stands for the source's own bytes, which need no copy in the cache. */
  contents: (Uint8Array | null)[];
}

export type JobEntry = StoredProduct | { readLists: Read[][] };

const READ_LISTS_KEPT = 6;

export const jobKey = ({ hook, key, basis }: Job): string => sha256(JSON.stringify([hook, key, basis]));

export const productKey = (key: string, reads: Read[]): string =>
  reads.length > 0 ? sha256(key + JSON.stringify(reads)) : key;

/** A failure of Kiln's own writing is no fault of the asset. */
export function writing<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    if (cause instanceof KilnError) throw cause;
    throw Object.assign(new KilnError(`cannot write: ${messageOf(cause)}`, { cause }), { code: CANNOT_WRITE });
  }
}

export function withReadList(entry: JobEntry | undefined, reads: Read[]): JobEntry {
  const known = entry && 'readLists' in entry ? entry.readLists : [];
  const others = known.filter((list) => JSON.stringify(list) !== JSON.stringify(reads));
  return { readLists: [reads, ...others].slice(0, READ_LISTS_KEPT) };
}

export function storeProduct(store: Store, key: string, stored: StoredProduct): void {
  const { reads } = stored.product;
  writing(() => {
    store.put(productKey(key, reads), stored);
    if (reads.length > 0) store.put(key, withReadList(store.get<JobEntry>(key)?.value, reads));
  });
}
