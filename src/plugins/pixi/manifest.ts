import { globMatcher } from '../../base/glob.ts';
import { joinPath, splitPath } from '../../base/paths.ts';
import { compareText } from '../../base/text.ts';
import type { Manifest } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { selectShipped } from '../../plugin/selection.ts';
import { bundle } from '../bundle-settings.ts';
import type { PixiSettings } from './plugin.ts';
import { sourcesOf } from './sources.ts';

const DEFAULT_BUNDLE = 'default';

function wantedAliases(key: string, { shortcuts, trim_extensions }: PixiSettings): string[] {
  const { folder, name, stem } = splitPath(key);
  const aliases = [
    key,
    trim_extensions && joinPath(folder, stem),
    shortcuts && name,
    shortcuts && trim_extensions && stem,
  ];
  return [...new Set(aliases.filter((alias) => alias !== false))];
}

/** A source path always names its own asset. A shorter alias that two assets want goes to neither. */
function assignAliases(keys: string[], settings: PixiSettings): Map<string, string[]> {
  const wanted = keys.map((key) => wantedAliases(key, settings));
  const counts = new Map<string, number>();
  for (const alias of wanted.flat()) counts.set(alias, (counts.get(alias) ?? 0) + 1);
  return new Map(
    wanted.map(([key, ...shorter]) => [key, [key, ...shorter.filter((alias) => counts.get(alias) === 1)]]),
  );
}

/** An asset is in every bundle that matches it, or else in the default one. */
function assignBundles(keys: string[], { bundles }: PixiSettings, context: Context): Map<string, string[]> {
  const named = Object.entries(bundles)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, patterns]) => [name, keys.filter(globMatcher(patterns))] as const);
  for (const [name, members] of named) if (members.length === 0) context.warn(`the bundle "${name}" matches no asset`);
  const taken = new Set(named.flatMap(([, members]) => members));
  const members = new Map([[DEFAULT_BUNDLE, []], ...named]);
  return members.set(DEFAULT_BUNDLE, [
    ...(members.get(DEFAULT_BUNDLE) ?? []),
    ...keys.filter((key) => !taken.has(key)),
  ]);
}

export function generateManifest(manifest: Manifest, context: Context, settings: PixiSettings): void {
  const { assets } = selectShipped(manifest, context.settings(bundle).roots).manifest;
  const keys = Object.keys(assets)
    .filter((key) => assets[key].files.length > 0)
    .sort();
  const aliases = assignAliases(keys, settings);
  const describe = (key: string) => ({
    alias: aliases.get(key),
    src: sourcesOf(key, assets[key], (problem) => context.warn(`${key}: ${problem}`)),
  });
  const bundles = [...assignBundles(keys, settings, context)].map(([name, members]) => ({
    name,
    assets: members.map(describe),
  }));
  context.emit('/pixi-manifest.json', `${JSON.stringify({ bundles })}\n`);
}
