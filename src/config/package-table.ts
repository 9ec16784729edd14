import * as v from 'valibot';

export const packageTable = v.object({});

export type PackageTable = v.InferOutput<typeof packageTable>;
