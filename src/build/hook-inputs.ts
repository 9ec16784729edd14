import { splitPath } from '../base/paths.ts';
import { type Configurable, resolveSettings, type Unresolved } from '../config/settings.ts';
import type { AnyPlugin, Asset, Request } from '../plugin/plugin.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Job } from './job.ts';
import { readSource } from './source-table.ts';

/** Parsed once for all the jobs that share a table and ask the same of it. */
const parsed = new WeakMap<Unresolved, Map<string | undefined, unknown>>();

/** A project's plugin gets settings of its own, since it could change them under the next job. */
export function settingsOf<S>({ recipe }: Job, plugin: Configurable<S>, table: Unresolved, request?: object): S {
  const resolve = () => resolveSettings(plugin, table, request);
  if (!recipe.builtIn) return resolve();
  return parsed
    .getOrInsertComputed(table, () => new Map())
    .getOrInsertComputed(request && JSON.stringify(request), resolve) as S;
}

export function pluginsOf(job: Job, registry: PluginRegistry): AnyPlugin[] {
  return job.recipe.plugins.map((name) => registry.byName(name) as AnyPlugin);
}

/** A copy is streamed, so its source is not read here. */
export function bytesFor({ source, recipe }: Job): Uint8Array {
  return source && recipe.plugins.length > 0 ? readSource(source) : new Uint8Array();
}

export function assetFor(job: Job, plugin: AnyPlugin, bytes: Uint8Array, request?: Request): Asset<unknown> {
  return {
    ...splitPath(job.key),
    path: job.key,
    stem: job.stem,
    bytes,
    settings: settingsOf(job, plugin, job.recipe.settings[plugin.name], request?.[plugin.name]),
    members: job.members.map(({ path, settings }) => ({ path, settings: settingsOf(job, plugin, settings) })),
  };
}
