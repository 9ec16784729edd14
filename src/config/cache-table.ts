import * as v from 'valibot';
import { byteSize } from './byte-size.ts';

export const cacheTable = v.object({
  max_size: v.optional(byteSize, '10 GB'),
  remote: v.optional(v.pipe(v.string(), v.nonEmpty('the address is empty'))),
  write: v.optional(v.boolean(), false),
  /** Seconds for which a remote may say nothing before the build goes on without it. */
  timeout: v.optional(v.pipe(v.number(), v.gtValue(0)), 5),
  endpoint: v.optional(v.pipe(v.string(), v.url())),
  region: v.optional(v.string()),
});

export type CacheTable = v.InferOutput<typeof cacheTable>;
