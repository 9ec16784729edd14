import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../base/errors.ts';
import { hashFile, readIfPresent } from '../base/files.ts';
import { Builder } from '../build/builder.ts';
import { filesOf, parseManifest } from '../build/manifest-text.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import { checkFolders } from '../config/locations.ts';
import { MANIFEST_NAME } from '../plugin/manifest.ts';
import type { Project, ProjectOptions } from './project.ts';
import { withProject } from './project.ts';

export interface Verdict {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** How many files were compared. */
  files: number;
}

async function compareWithCleanBuild({ config, builder }: Project, folder: string): Promise<Verdict> {
  const { outputDir, cacheDir, cache } = config;
  const clean = new Builder({
    ...builder.options,
    config: {
      ...config,
      outputDir: join(folder, 'output'),
      cacheDir: join(folder, 'cache'),
      cache: { ...cache, remote: undefined },
    },
    projectFiles: [...builder.options.projectFiles, outputDir, cacheDir],
  });
  const { outputs, diagnostics: all } = await clean
    .withBuild({}, async (result) => result)
    .finally(() => clean.close());
  const diagnostics = all.filter(({ severity }) => severity === 'error');
  const report = (file: string, problem: string) =>
    diagnostics.push({ severity: 'error', file, message: `${problem}; run "kiln build"` });

  for (const [path, { hash }] of outputs) {
    const file = join(outputDir, path);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) report(path, 'it is missing from the output folder');
    else if (hashFile(file).hash !== hash) report(path, "it differs from a clean build's");
  }
  const listed = parseManifest(String(readIfPresent(join(outputDir, MANIFEST_NAME))));
  for (const entry of [...(listed?.assets.values() ?? []), ...(listed?.generated.values() ?? [])]) {
    for (const path of filesOf(entry)) if (!outputs.has(path)) report(path, 'a clean build does not make it');
  }
  return { ok: diagnostics.length === 0, diagnostics, files: outputs.size };
}

export function verify(options: ProjectOptions): Promise<Verdict> {
  return withProject(options, (project) => {
    checkFolders(project.config);
    return project.builder.exclusively(async () => {
      const { scratch } = cacheLayout(project.config.cacheDir);
      mkdirSync(scratch, { recursive: true });
      const folder = mkdtempSync(join(scratch, 'verify-'));
      return compareWithCleanBuild(project, folder).finally(() => rmSync(folder, { recursive: true, force: true }));
    });
  });
}
