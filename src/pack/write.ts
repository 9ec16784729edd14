import { blame } from '../base/blame.ts';
import { UsageError } from '../base/errors.ts';
import { compareText } from '../base/text.ts';
import { checkPaths } from './entry-paths.ts';
import { OutputFile } from './file.ts';
import type { PackInput, WriteOptions } from './format.ts';
import { formatToWrite } from './formats.ts';

const MAX_LEVEL = 22;

export interface WritePackOptions extends WriteOptions {
  /** `kpak`, `forgepak`, `fbap` or `zip`. By default the file's extension decides. */
  format?: string;
}

export interface WrittenPack {
  file: string;
  entries: number;
  size: number;
}

/** Refuses a name or level that cannot be written, so that callers can do so before costly work. */
export function checkPackOptions(file: string, { format, level = 0 }: WritePackOptions): void {
  formatToWrite(file, format);
  if (!Number.isInteger(level) || level < 0 || level > MAX_LEVEL) {
    throw new UsageError(`the level must be a whole number from 0 to ${MAX_LEVEL}`);
  }
}

/** Writes a whole pack beside `file`. The caller commits or discards it. */
export async function stagePack(file: string, inputs: PackInput[], options: WritePackOptions): Promise<OutputFile> {
  checkPackOptions(file, options);
  let output: OutputFile | undefined;
  try {
    checkPaths(inputs);
    output = new OutputFile(file);
    const sorted = inputs.toSorted((a, b) => compareText(a.path, b.path));
    await formatToWrite(file, options.format).write(output, sorted, options);
    output.finish();
    return output;
  } catch (error) {
    output?.discard();
    throw blame(file, error);
  }
}

export async function writePack(
  file: string,
  inputs: PackInput[],
  options: WritePackOptions = {},
): Promise<WrittenPack> {
  const output = await stagePack(file, inputs, options);
  try {
    output.commit(file);
  } catch (error) {
    output.discard();
    throw blame(file, error);
  }
  return { file, entries: inputs.length, size: output.length };
}
