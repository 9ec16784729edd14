import { basename } from 'node:path';
import { splitPath } from '../base/paths.ts';
import { compareText } from '../base/text.ts';
import type { JobRecord } from '../build/job.ts';
import type { BuildResult } from '../build/result.ts';
import { type BudgetLine, measureBudgets } from '../project/budget.ts';
import type { Project } from '../project/project.ts';
import { totalSize, type Weighed, weighShipment } from '../project/shipment.ts';
import { gpuMemory } from './gpu-memory.ts';

export interface AssetSize {
  key: string;
  type: string;
  size: number;
  /** An estimate of the video memory that it takes once loaded. */
  gpuSize: number;
  files: number;
}

export interface Share {
  name: string;
  assets: number;
  size: number;
  gpuSize: number;
}

/** Sizes are in bytes. Every list is complete, and has its largest item first. */
export interface Report {
  name: string;
  preset: string;
  total: Omit<Share, 'name'>;
  byType: Share[];
  /** Every folder, with all that is below it. `.` holds the assets that are in no folder. */
  byFolder: Share[];
  assets: AssetSize[];
  budgets: BudgetLine[];
  /** Output files with equal contents. `size` is of one, and `wasted` of all the others. */
  duplicates: { files: string[]; size: number; wasted: number }[];
  grown: { key: string; before: number; after: number }[];
  /** How long each job took when it was last cooked. */
  slowest: { key: string; milliseconds: number }[];
  /** What `[bundle] roots` leaves out. It is in no total. */
  unused: { key: string; size: number }[];
}

/** The sizes to measure growth from, by key. An asset that is not among them is new. */
export type Baseline = ReadonlyMap<string, number>;

function largestFirst<T>(items: T[], weight: (item: T) => number, name: (item: T) => string): T[] {
  return items.sort((a, b) => weight(b) - weight(a) || compareText(name(a), name(b)));
}

const keyOf = ({ key }: { key: string }) => key;
const sizeOf = ({ size }: { size: number }) => size;

function sharesOf(assets: AssetSize[], namesOf: (asset: AssetSize) => string[]): Share[] {
  const shares = new Map<string, Share>();
  for (const asset of assets) {
    for (const name of namesOf(asset)) {
      const share = shares.get(name) ?? { name, assets: 0, size: 0, gpuSize: 0 };
      share.assets++;
      share.size += asset.size;
      share.gpuSize += asset.gpuSize;
      shares.set(name, share);
    }
  }
  return largestFirst([...shares.values()], sizeOf, ({ name }) => name);
}

function foldersOf({ key }: AssetSize): string[] {
  const folders = [];
  for (let { folder } = splitPath(key); folder; { folder } = splitPath(folder)) folders.push(folder);
  return folders.length > 0 ? folders : ['.'];
}

function findDuplicates(shipped: Weighed[], { outputs }: BuildResult): Report['duplicates'] {
  const byHash = new Map<string, { files: string[]; size: number }>();
  for (const file of new Set(shipped.flatMap(({ entry }) => entry.files))) {
    const facts = outputs.get(file);
    if (!facts?.size) continue;
    const same = byHash.get(facts.hash) ?? { files: [], size: facts.size };
    same.files.push(file);
    byHash.set(facts.hash, same);
  }
  const duplicates = [...byHash.values()]
    .filter(({ files }) => files.length > 1)
    .map(({ files, size }) => ({ files: files.sort(), size, wasted: size * (files.length - 1) }));
  return largestFirst(
    duplicates,
    ({ wasted }) => wasted,
    ({ files }) => files[0],
  );
}

function findGrown(shipped: Weighed[], records: Map<string, JobRecord>, baseline?: Baseline): Report['grown'] {
  const changes = shipped.map(({ key, size }) => {
    if (baseline) return { key, before: baseline.get(key) ?? 0, after: size };
    const record = records.get(key);
    const after = record?.outputs.reduce((sum, output) => sum + output[2], 0) ?? size;
    return { key, before: record?.previousSize ?? after, after };
  });
  return largestFirst(
    changes.filter(({ before, after }) => after > before),
    ({ before, after }) => after - before,
    keyOf,
  );
}

/** With no `baseline`, an asset's growth is that of its last rebuild. */
export async function measureBuild(project: Project, result: BuildResult, baseline?: Baseline): Promise<Report> {
  const { config, builder } = project;
  const { shipped, unused } = weighShipment(result, config.bundle.roots);
  const records = builder.state().records().assets;
  const assets: AssetSize[] = [];
  for (const { key, entry, size } of shipped) {
    assets.push({ key, type: entry.type, size, gpuSize: await gpuMemory(entry, result), files: entry.files.length });
  }
  const times = [...records].map(([key, { milliseconds }]) => ({ key, milliseconds }));
  return {
    name: config.package.name ?? basename(config.root),
    preset: config.preset,
    total: {
      assets: assets.length,
      size: totalSize(assets),
      gpuSize: assets.reduce((sum, { gpuSize }) => sum + gpuSize, 0),
    },
    byType: sharesOf(assets, ({ type }) => [type]),
    byFolder: sharesOf(assets, foldersOf),
    assets: largestFirst(assets, sizeOf, keyOf),
    budgets: measureBudgets(config.budget, shipped),
    duplicates: findDuplicates(shipped, result),
    grown: findGrown(shipped, records, baseline),
    slowest: largestFirst(times, ({ milliseconds }) => milliseconds, keyOf),
    unused: largestFirst(
      unused.map(({ key, size }) => ({ key, size })),
      sizeOf,
      keyOf,
    ),
  };
}
