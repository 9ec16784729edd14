import type { CacheUsage } from '../cache/upkeep.ts';
import { clearCache, measureCache, trimCache } from '../cache/upkeep.ts';
import type { ProjectOptions } from './project.ts';
import { withProject } from './project.ts';
import type { Verdict } from './verify.ts';
import type { RunningWorker, WorkerOptions } from './worker.ts';

/** Proves that the output folder equals a clean build's, by making one elsewhere. It changes nothing. */
export async function verifyProject(options: ProjectOptions = {}): Promise<Verdict> {
  return (await import('./verify.ts')).verify(options);
}

/** Writes a commented `kiln.toml` that fits a folder's contents, and returns its path. */
export async function initProject(options: Pick<ProjectOptions, 'cwd' | 'config' | 'preset'> = {}): Promise<string> {
  return (await import('./init.ts')).init(options);
}

/** Starts cooking steps for other machines' builds. It resolves once the queue has been reached. */
export async function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  return (await import('./worker.ts')).runWorker(options);
}

/** Measures the local cache, after trimming it to its limit or emptying it if asked. */
export function maintainCache(action: 'info' | 'prune' | 'clear', options: ProjectOptions = {}) {
  return withProject(
    options,
    async ({ builder, config: { cacheDir, cache } }): Promise<CacheUsage & { folder: string; limit: number }> => {
      if (action !== 'info')
        await builder.exclusively(async () =>
          action === 'clear' ? clearCache(cacheDir) : trimCache(cacheDir, cache.max_size),
        );
      return { folder: cacheDir, ...measureCache(cacheDir), limit: cache.max_size };
    },
  );
}
