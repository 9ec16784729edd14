import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readIfPresent } from '../base/files.ts';

/** Trimming goes somewhat below the limit, so that it is not needed again at the next build. */
const TRIM_TO = 0.8;

/** The parts of the cache folder. Nothing else in it is touched, in case it is shared with other files. */
export function cacheLayout(cacheDir: string) {
  return {
    objects: join(cacheDir, 'kiln-objects'),
    state: join(cacheDir, 'kiln-state'),
    plugins: join(cacheDir, 'kiln-plugins'),
    scratch: join(cacheDir, 'kiln-scratch'),
    lock: join(cacheDir, 'kiln-lock'),
  };
}

export function createCacheFolder(cacheDir: string): void {
  const isKilns = mkdirSync(cacheDir, { recursive: true }) || basename(cacheDir) === '.kiln';
  const ignore = join(cacheDir, '.gitignore');
  if (isKilns && !existsSync(ignore)) writeFileSync(ignore, '*\n');
}

export interface CacheUsage {
  entries: number;
  bytes: number;
}

function listEntries(cacheDir: string) {
  const { objects } = cacheLayout(cacheDir);
  if (!existsSync(objects)) return [];
  return readdirSync(objects, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const { size, mtimeMs } = statSync(path);
      return { path, size, used: mtimeMs };
    });
}

const usageOf = (entries: { size: number }[]) => ({
  entries: entries.length,
  bytes: entries.reduce((sum, { size }) => sum + size, 0),
});

export function measureCache(cacheDir: string): CacheUsage {
  return usageOf(listEntries(cacheDir));
}

/** A running total, which spares a build from measuring the cache. */
const totalFile = (cacheDir: string) => join(cacheDir, 'kiln-size');

/** Removes the entries that were used longest ago until the rest fit in `maxBytes`. */
export function trimCache(cacheDir: string, maxBytes: number): CacheUsage {
  const entries = listEntries(cacheDir).sort((a, b) => b.used - a.used);
  let { bytes } = usageOf(entries);
  while (bytes > maxBytes) {
    const oldest = entries.pop() as (typeof entries)[number];
    rmSync(oldest.path, { force: true });
    bytes -= oldest.size;
  }
  writeFileSync(totalFile(cacheDir), String(bytes));
  return { entries: entries.length, bytes };
}

export function recordGrowth(cacheDir: string, written: number, maxBytes: number): void {
  if (written === 0) return;
  const total = Number(readIfPresent(totalFile(cacheDir)) ?? 0) + written;
  if (total <= maxBytes) writeFileSync(totalFile(cacheDir), String(total));
  else trimCache(cacheDir, maxBytes * TRIM_TO);
}

export function clearCache(cacheDir: string): void {
  const { objects, state, scratch } = cacheLayout(cacheDir);
  for (const path of [objects, state, scratch, totalFile(cacheDir)]) rmSync(path, { recursive: true, force: true });
}
