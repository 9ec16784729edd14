import { splitPath } from '../base/paths.ts';
import { resolveSettings, type Unresolved } from '../config/settings.ts';
import type { AnyPlugin, Asset, Request } from '../plugin/plugin.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Job } from './job.ts';
import { readSource } from './source-table.ts';

/** Parsed once for all the jobs that share a table. */
const parsed = new WeakMap<Unresolved, unknown>();

export function settingsOf(plugin: AnyPlugin, table: Unresolved, request?: Request): unknown {
  if (request?.[plugin.name]) return resolveSettings(plugin, table, request[plugin.name]);
  if (!parsed.has(table)) parsed.set(table, resolveSettings(plugin, table));
  return parsed.get(table);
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
    settings: settingsOf(plugin, job.recipe.settings[plugin.name], request),
    members: job.members.map(({ path, settings }) => ({ path, settings: settingsOf(plugin, settings) })),
  };
}
