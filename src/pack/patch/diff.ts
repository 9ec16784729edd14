import { blame } from '../../base/blame.ts';
import { UsageError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { loadZstd } from '../../base/zstd.ts';
import { type InputFile, isSameFile, OutputFile, sliceOf } from '../file.ts';
import type { PackEntry } from '../format.ts';
import { BLOCK_SIZE } from '../kpak-layout.ts';
import { type Pack, withPack } from '../read.ts';
import { hashContent } from '../store.ts';
import { decodeSpan, type Recipe, type Span } from './coding.ts';
import { findMatches } from './delta.ts';
import { PatchWriter } from './patch-file.ts';
import { recipeFinder } from './recipe.ts';
import { around, partsOf, plainSpan } from './spans.ts';

const AS_IT_IS: Recipe = { coding: 'none', level: 0, blockSize: BLOCK_SIZE };

export interface PatchSummary {
  size: number;
  newSize: number;
  /** Paths of entries. */
  added: string[];
  changed: string[];
  removed: string[];
}

const withoutHash = (path: string) => path.replace(/[.-][0-9a-f]{8,}(?=[.-]|$)/g, '');
const fingerprint = (file: InputFile) => ({ size: file.size, hash: hashContent(file) });

/** Returns a function that finds given bytes among the spans, whatever they are called now. */
function contentFinder(file: InputFile, spans: Span[]) {
  const unhashed = new Map<number, Span[]>();
  for (const span of spans) unhashed.get(span.storedSize)?.push(span) ?? unhashed.set(span.storedSize, [span]);
  const byHash = new Map<string, number>();
  return (stored: Uint8Array): number | undefined => {
    if (!unhashed.has(stored.length)) return undefined;
    for (const { offset, storedSize } of unhashed.get(stored.length)?.splice(0) ?? []) {
      byHash.set(hashContent(sliceOf(file, offset, storedSize)), offset);
    }
    return byHash.get(sha256(stored));
  };
}

/** Writes the steps that make `next` from `old`. Returns the paths of the entries whose stored bytes are new there. */
async function writeSteps(old: Pack, next: Pack, patch: PatchWriter): Promise<Set<string>> {
  const oldParts = partsOf(old);
  const byName = new Map(oldParts.flatMap(({ name, spans }) => [[withoutHash(name), spans] as const]));
  for (const { name, spans } of oldParts) byName.set(name, spans);
  const findContent = contentFinder(
    old.file,
    oldParts.filter(({ isEntry }) => isEntry).flatMap(({ spans }) => spans),
  );
  const findRecipe = recipeFinder(next.format.frameSize);
  const rebuilt = new Set<string>();

  // Unchanged parts that follow one another in both packs make one step.
  const run = { offset: 0, size: 0 };
  const endRun = () => {
    if (run.size > 0) patch.copy(run.offset, run.size);
    run.offset += run.size;
    run.size = 0;
  };
  const oldHas = (offset: number | undefined, stored: Uint8Array) =>
    offset !== undefined &&
    offset + stored.length <= old.file.size &&
    old.file.read(offset, stored.length).equals(stored);

  async function rebuild(span: Span, stored: Uint8Array, base: Span | undefined): Promise<void> {
    if (!base) return patch.rebuild(plainSpan(0, 0), AS_IT_IS, stored, []);
    const content = span.coding === 'none' ? stored : await decodeSpan(next.file, span);
    const recipe = await findRecipe(span.coding, content, stored);
    // Bytes that cannot be made again from their content are compared as they are stored.
    const [from, target] = recipe ? [base, content] : [plainSpan(base.offset, base.storedSize), stored];
    const before = await decodeSpan(old.file, from).catch((error) => Promise.reject(blame(old.file.path, error)));
    patch.rebuild(from, recipe ?? AS_IT_IS, target, findMatches(before, target));
  }

  for (const { name, isEntry, spans } of partsOf(next)) {
    const counterpart = byName.get(name) ?? byName.get(withoutHash(name));
    for (const [position, span] of spans.entries()) {
      const stored = next.file.read(span.offset, span.storedSize);
      const runEnd = run.offset + run.size;
      const offset =
        [runEnd, counterpart?.[position]?.offset].find((candidate) => oldHas(candidate, stored)) ??
        (isEntry ? findContent(stored) : undefined);
      if (offset !== runEnd) endRun();
      if (offset === undefined) {
        await rebuild(span, stored, counterpart && around(counterpart, position));
        rebuilt.add(name);
      } else [run.offset, run.size] = [offset - run.size, run.size + stored.length];
    }
  }
  endRun();
  return rebuilt;
}

async function diffOpen(old: Pack, next: Pack, patchFile: string): Promise<PatchSummary> {
  const output = new OutputFile(patchFile);
  try {
    const patch = new PatchWriter(output, await loadZstd(), fingerprint(old.file), fingerprint(next.file));
    const rebuilt = await writeSteps(old, next, patch).catch((error) => Promise.reject(blame(next.file.path, error)));
    patch.finish();
    output.commit(patchFile);
    const paths = (pack: Pack, test: (entry: PackEntry) => unknown) =>
      pack.entries.filter(test).map(({ path }) => path);
    const differs = (entry: PackEntry, before = old.find(entry.path)) =>
      before &&
      (entry.hash && before.hash ? entry.hash !== before.hash : entry.size !== before.size || rebuilt.has(entry.path));
    return {
      size: output.length,
      newSize: next.file.size,
      added: paths(next, ({ path }) => !old.find(path)),
      changed: paths(next, (entry) => differs(entry)),
      removed: paths(old, ({ path }) => !next.find(path)),
    };
  } catch (error) {
    output.discard();
    throw blame(patchFile, error);
  }
}

export async function diffPacks(oldFile: string, newFile: string, patchFile: string): Promise<PatchSummary> {
  if ([oldFile, newFile].some((file) => isSameFile(file, patchFile))) {
    throw new UsageError('the patch would replace one of the packs', { file: patchFile });
  }
  return withPack(oldFile, (old) => withPack(newFile, (next) => diffOpen(old, next, patchFile)));
}
