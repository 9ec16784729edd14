import { join } from 'node:path';
import { MANIFEST_NAME, shippedFiles } from '../plugin/manifest.ts';
import type { Files, PackageContext } from './target.ts';

/** The cooked files that ship, and their manifest, by their paths in the output folder. */
export function cookedFiles({ build }: PackageContext): Files {
  const paths = [MANIFEST_NAME, ...shippedFiles(build.manifest)];
  return new Map(paths.map((path) => [path, { file: join(build.outputDir, path) }]));
}
