import { KilnError } from '../base/errors.ts';
import { isSafePath } from '../base/paths.ts';
import { sortedJson } from '../base/text.ts';
import type { Manifest, ManifestEntry } from '../plugin/manifest.ts';

export interface Entries {
  assets: Map<string, ManifestEntry>;
  generated: Map<string, ManifestEntry>;
}

const lines = new WeakMap<ManifestEntry, string>();

/** An entry's line is made once. A build asks for it early, while other threads are still cooking. */
export function lineOf(key: string, entry: ManifestEntry): string {
  // A join gives one flat string, which every later manifest copies far sooner than a chain of pieces.
  return lines.getOrInsertComputed(entry, () => ['\n    ', JSON.stringify(key), ': ', sortedJson(entry)].join(''));
}

function section(entries: Map<string, ManifestEntry>): string {
  const rows = [...entries.keys()].sort().map((key) => lineOf(key, entries.get(key) as ManifestEntry));
  return `{${rows.join(',')}\n  }`;
}

/** One line for each asset, with sorted keys, so that it compares and merges well. */
export function manifestText({ assets, generated }: Entries): string {
  return `{\n  "assets": ${section(assets)},\n${generated.size > 0 ? `  "generated": ${section(generated)},\n` : ''}  "version": 1\n}\n`;
}

export const filesOf = (entry: ManifestEntry): string[] =>
  entry.support ? [...entry.files, ...entry.support] : entry.files;

/** Undefined if it is damaged. It says what may be deleted, so every path in it must stay inside the folder. */
export function parseManifest(text: string): Entries | undefined {
  try {
    const { assets, generated = {} } = JSON.parse(text) as Manifest;
    for (const entry of [...Object.values(assets), ...Object.values(generated)]) {
      if (!filesOf(entry).every(isSafePath)) throw new KilnError('unsafe path');
    }
    return { assets: new Map(Object.entries(assets)), generated: new Map(Object.entries(generated)) };
  } catch {
    return undefined;
  }
}
