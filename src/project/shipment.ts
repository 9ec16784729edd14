import type { BuildResult } from '../build/result.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import { selectShipped } from '../plugin/selection.ts';

export interface Weighed {
  /** An asset's key, or the main file of what a generator made. */
  key: string;
  entry: ManifestEntry;
  /** Of its files as they lie in the output folder. Support files do not ship, and do not count. */
  size: number;
}

export const totalSize = (items: { size: number }[]): number => items.reduce((sum, { size }) => sum + size, 0);

/** What a bundle or package would take from a build, and what `[bundle] roots` leaves out. */
export function weighShipment(result: BuildResult, roots: string[]): { shipped: Weighed[]; unused: Weighed[] } {
  const { assets, generated = {} } = result.manifest;
  const weigh = (key: string, entry: ManifestEntry) => ({
    key,
    entry,
    size: entry.files.reduce((sum, file) => sum + (result.outputs.get(file)?.size ?? 0), 0),
  });
  // A root that failed is missing from the manifest, so nothing can be said of what it reaches.
  const { manifest, unused } = selectShipped(result.manifest, result.failed > 0 ? [] : roots);
  const shipped = Object.entries(manifest.assets).map(([key, entry]) => weigh(key, entry));
  for (const entry of Object.values(generated)) if (entry.files.length > 0) shipped.push(weigh(entry.files[0], entry));
  return { shipped, unused: unused.map((key) => weigh(key, assets[key])) };
}
