import { join } from 'node:path';
import { type PackInput, type WritePackOptions, writePack } from '../pack/index.ts';
import { isOnDisk, readContent } from './files.ts';
import type { Files, Setup } from './target.ts';

/** Zips files to `name` in the work folder. Those for which `isStored` is true are not compressed. */
export async function zipFiles(
  { workDir }: Setup,
  name: string,
  files: Files,
  options: WritePackOptions & { isStored?(path: string): boolean } = {},
): Promise<{ file: string }> {
  const inputs = [...files].map(
    ([path, content]): PackInput => ({
      path,
      stored: options.isStored?.(path),
      ...(isOnDisk(content) ? content : { bytes: readContent(content) }),
    }),
  );
  const file = join(workDir, name);
  await writePack(file, inputs, { ...options, format: 'zip' });
  return { file };
}
