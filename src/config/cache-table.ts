import * as v from 'valibot';

export const cacheTable = v.object({});

export type CacheTable = v.InferOutput<typeof cacheTable>;
