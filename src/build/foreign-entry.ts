import * as v from 'valibot';
import { sha256 } from '../base/hash.ts';
import { isOutputPath } from './emitter.ts';
import type { Job } from './job.ts';
import { filesOf } from './manifest-text.ts';
import type { JobEntry, StoredProduct } from './products.ts';

const texts = v.array(v.string());
const isJson = (text: string) => v.is(v.pipe(v.string(), v.parseJson(), v.array(v.unknown())), text);
const reads = v.array(
  v.union([
    v.tuple([v.picklist(['file', 'exists']), v.string(), v.string()]),
    v.tuple([v.picklist(['list', 'asset', 'tool']), v.pipe(v.string(), v.check(isJson)), v.string()]),
  ]),
);
const entry = v.object({
  type: v.string(),
  files: texts,
  dependencies: texts,
  meta: v.record(v.string(), v.unknown()),
  support: v.optional(texts),
});
const stored = v.object({
  product: v.object({
    reads,
    entry,
    variants: v.optional(v.record(v.string(), entry)),
    outputs: v.array(v.tuple([v.pipe(v.string(), v.check(isOutputPath)), v.string(), v.number()])),
    warnings: texts,
    milliseconds: v.number(),
  }),
  contents: v.array(v.nullable(v.instance(Uint8Array))),
});

/** Whether a product from another machine stays inside the output folder, and holds the bytes it says it does. */
export function isSoundProduct(value: unknown, job: Job): value is StoredProduct {
  if (!v.is(stored, value)) return false;
  const { product, contents } = value as StoredProduct;
  const paths = new Set(product.outputs.map(([path]) => path));
  const holds = product.outputs.every(([, hash, size], index) => {
    const bytes = contents[index];
    return bytes
      ? bytes.length === size && sha256(bytes) === hash
      : job.source?.hash === hash && job.source.size === size;
  });
  const listed = new Set(filesOf(product.entry));
  return (
    holds &&
    contents.length === paths.size &&
    listed.size === paths.size &&
    [...listed].every((path) => paths.has(path))
  );
}

export function isSoundEntry(value: unknown, job: Job): value is JobEntry {
  return v.is(v.strictObject({ readLists: v.array(reads) }), value) || isSoundProduct(value, job);
}
