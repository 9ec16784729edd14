import { createHash } from 'node:crypto';
import { blame } from '../../base/blame.ts';
import { KilnError, UsageError } from '../../base/errors.ts';
import { blocksOf, InputFile, isSameFile, OutputFile, sliceOf } from '../file.ts';
import { hashContent } from '../store.ts';
import { decodeSpan, encodeSpan } from './coding.ts';
import { PatchReader } from './patch-file.ts';

async function replay(old: InputFile, patch: PatchReader, output: OutputFile): Promise<void> {
  const hash = createHash('sha256');
  let deflates = false;
  while (!patch.isAtEnd && output.length < patch.to.size) {
    const step = patch.next();
    deflates ||= step.kind === 'rebuild' && step.recipe.coding === 'deflate';
    const pieces =
      step.kind === 'copy'
        ? blocksOf(sliceOf(old, step.offset, step.size))
        : await encodeSpan(step.fill(await decodeSpan(old, step.base)), step.recipe);
    for (const piece of pieces) {
      hash.update(piece);
      output.write(piece);
    }
  }
  if (hash.digest('hex') !== patch.to.hash) {
    const hint = deflates ? '; a patch of a .zip needs a Node whose deflate gives the same bytes' : '';
    throw new KilnError(`the result is not the pack that the patch was made for${hint}`);
  }
}

/** Returns the size of the new pack. */
export async function applyPatch(oldFile: string, patchFile: string, newFile: string): Promise<number> {
  if (isSameFile(patchFile, newFile)) throw new UsageError('the result would replace the patch', { file: newFile });
  const inputs: InputFile[] = [];
  let output: OutputFile | undefined;
  try {
    try {
      for (const path of [oldFile, patchFile]) inputs.push(new InputFile(path));
      const [old, patch] = [inputs[0], new PatchReader(inputs[1])];
      const hash = hashContent(old);
      if (hash !== patch.from.hash) {
        const problem =
          hash === patch.to.hash
            ? 'has been applied to this pack already'
            : 'was made for another version of this pack';
        throw new KilnError(`${patchFile} ${problem}`, { file: oldFile });
      }
      output = new OutputFile(newFile);
      await replay(old, patch, output);
    } finally {
      // Windows cannot replace a file that is open.
      for (const input of inputs) input.close();
    }
    output.commit(newFile);
    return output.length;
  } catch (error) {
    output?.discard();
    throw blame(patchFile, error);
  }
}
