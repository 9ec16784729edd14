import * as v from 'valibot';

export const bundleTable = v.object({});

export type BundleTable = v.InferOutput<typeof bundleTable>;
