import { resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { isWithin } from '../base/paths.ts';
import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { Project } from '../project/project.ts';
import { type PackedBuild, packBuild } from './pack-build.ts';
import { checkPackOptions } from './write.ts';

export interface BundleOptions {
  /** Defaults to `bundle.output`. */
  output?: string;
  level?: number;
  patterns?: string[];
  build?: BuildOptions;
}

/** `packs` is empty if the build failed. */
export type BundleResult = PackedBuild & { build: BuildResult };

export async function bundleProject(project: Project, options: BundleOptions = {}): Promise<BundleResult> {
  const { root, mounts, bundle } = project.config;
  const file = options.output ? resolve(options.output) : resolve(root, bundle.output.replaceAll('\\', '/'));
  const settings = { ...bundle, level: options.level ?? bundle.level, patterns: options.patterns };
  checkPackOptions(file, { level: settings.level });
  if (mounts.some(({ folder }) => isWithin(folder, file))) {
    throw new UsageError('a pack inside a source folder would become an asset; write it elsewhere', { file });
  }
  return project.withBuild(options.build ?? {}, async (build) => {
    if (!build.ok) return { build, packs: [], unused: [] };
    if ([...build.outputs.keys()].some((path) => resolve(build.outputDir, path) === file)) {
      throw new UsageError("the pack would replace one of the build's outputs; write it elsewhere", { file });
    }
    return { build, ...(await packBuild(build, file, settings)) };
  });
}
