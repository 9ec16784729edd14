import { KilnError } from '../base/errors.ts';
import { globMatcher } from '../base/glob.ts';
import { didYouMean } from '../base/text.ts';
import type { Manifest } from './manifest.ts';

/** Matches at any depth, as `--pattern` does: `*.png` takes `ui/ok.png`. */
export function patternMatcher(patterns: string[]) {
  return globMatcher(patterns.flatMap((pattern) => [pattern, pattern.replace(/^!?/, '$&**/')]));
}

/** The keys that a setting's patterns match. A pattern that matches nothing is a mistake that would lose assets. */
function matching({ assets }: Manifest, patterns: string[], setting: string): string[] {
  const keys = Object.keys(assets);
  for (const pattern of patterns.filter((candidate) => !candidate.startsWith('!'))) {
    if (keys.some(globMatcher(pattern))) continue;
    throw new KilnError(`bundle.${setting}: "${pattern}" matches no asset${didYouMean(pattern, keys, 3)}`);
  }
  return keys.filter(globMatcher(patterns));
}

/** These assets and everything they depend on. */
function reach({ assets }: Manifest, keys: string[]): Set<string> {
  const reached = new Set(keys);
  for (const key of reached) {
    for (const dependency of assets[key].dependencies) if (Object.hasOwn(assets, dependency)) reached.add(dependency);
  }
  return reached;
}

/** A manifest of just these assets, less the files that never ship. */
export function subset({ assets, generated }: Manifest, keys: Iterable<string>, withGenerated = true): Manifest {
  const shipped = (names: Iterable<string>, from: Manifest['assets']) =>
    Object.fromEntries([...names].map((name) => [name, { ...from[name], support: undefined }]));
  const extras = withGenerated && generated ? { generated: shipped(Object.keys(generated), generated) } : {};
  return { version: 1, assets: shipped(keys, assets), ...extras };
}

/** What ships under `[bundle] roots`: a manifest of it, and the keys of the assets that no root reaches. */
export function selectShipped(manifest: Manifest, roots: string[] = []): { manifest: Manifest; unused: string[] } {
  const keys = Object.keys(manifest.assets);
  const reached = roots.length > 0 ? reach(manifest, matching(manifest, roots, 'roots')) : new Set(keys);
  return { manifest: subset(manifest, reached), unused: keys.filter((key) => !reached.has(key)) };
}

/** The assets that each group needs, dependencies included. */
export function groupMembers(manifest: Manifest, groups: Record<string, string[]>): Map<string, Set<string>> {
  const members = ([name, patterns]: [string, string[]]) =>
    [name, reach(manifest, matching(manifest, patterns, `groups.${name}`))] as const;
  return new Map(Object.entries(groups).map(members));
}

/** The owner of whatever is in no group, or is needed by several. */
export const MAIN = '';

/** Which pack holds each asset and each file: a group's own if nothing else needs it, otherwise the main one. */
export function assignOwners(manifest: Manifest, members: Map<string, Set<string>>) {
  const assets = new Map<string, string>();
  const files = new Map<string, string>();
  const claim = (owners: Map<string, string>, name: string, owner: string) =>
    owners.set(name, (owners.get(name) ?? owner) === owner ? owner : MAIN);
  for (const [group, keys] of members)
    for (const key of keys) if (Object.hasOwn(manifest.assets, key)) claim(assets, key, group);
  const ungrouped = Object.keys(manifest.assets).filter((key) => !assets.has(key));
  for (const key of reach(manifest, ungrouped)) assets.set(key, MAIN);
  for (const [key, owner] of assets) for (const file of manifest.assets[key].files) claim(files, file, owner);
  for (const entry of Object.values(manifest.generated ?? {})) for (const file of entry.files) files.set(file, MAIN);
  return { assets, files };
}
