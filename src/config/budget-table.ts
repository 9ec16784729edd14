import * as v from 'valibot';
import { byteSize } from './byte-size.ts';

/** Limits on the size of what ships. Every key is absent until it is set. */
export const budgetTable = v.object({
  total: v.optional(byteSize),
  per_asset: v.optional(byteSize),
  /** By manifest type, such as `texture`. */
  types: v.optional(v.record(v.string(), byteSize)),
  /** By pattern of source paths. A limit is for all the assets that match, together. */
  patterns: v.optional(v.record(v.string(), byteSize)),
});

export type BudgetTable = v.InferOutput<typeof budgetTable>;
