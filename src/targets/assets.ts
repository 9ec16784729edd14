import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sortedJson } from '../base/text.ts';
import { type PackBuildOptions, packBuild } from '../pack/index.ts';
import { MANIFEST_NAME, shippedFiles } from '../plugin/manifest.ts';
import { selectShipped } from '../plugin/selection.ts';
import { under } from './files.ts';
import type { Content, Files, PackageContext } from './target.ts';

export const PACK_NAME = 'assets.kpak';
export const LOOSE_FOLDER = 'assets';

export interface ShippedAssets {
  files: Files;
  /** What a runtime reader opens: the main pack's path, or a folder's with a `/` at its end. */
  source: string;
}

/** The cooked files that ship, and their manifest, by their paths in the output folder. */
export function cookedFiles({ build, config }: Pick<PackageContext, 'build' | 'config'>): Files {
  const { manifest } = selectShipped(build.manifest, config.bundle.roots);
  const files = new Map<string, Content>([[MANIFEST_NAME, `${sortedJson(manifest)}\n`]]);
  for (const path of shippedFiles(manifest)) files.set(path, { file: join(build.outputDir, path) });
  return files;
}

export function looseAssets(context: PackageContext): ShippedAssets {
  return { files: under(LOOSE_FOLDER, cookedFiles(context)), source: `${LOOSE_FOLDER}/` };
}

/** The main pack and those of the groups. With `--embedded` there is only the main one. */
export async function packAssets(context: PackageContext, options: PackBuildOptions = {}): Promise<ShippedAssets> {
  const folder = join(context.workDir, 'packs');
  rmSync(folder, { recursive: true, force: true });
  const settings = { ...context.config.bundle, single: context.embedded, ...options };
  const { packs } = await packBuild(context.build, join(folder, PACK_NAME), settings);
  return { files: new Map(packs.map(({ file }) => [basename(file), { file }])), source: basename(packs[0].file) };
}

/** Whether the assets ship as loose files rather than in a pack. */
export function staysLoose({ config, dev, embedded }: PackageContext): boolean {
  return (dev || config.package.loose) && !embedded;
}
