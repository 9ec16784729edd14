import * as v from 'valibot';

export const budgetTable = v.object({});

export type BudgetTable = v.InferOutput<typeof budgetTable>;
