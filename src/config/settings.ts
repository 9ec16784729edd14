import * as v from 'valibot';
import { KilnError } from '../base/errors.ts';
import type { AnyPlugin, Settings, SettingsSchema } from '../plugin/plugin.ts';
import { checkEntries, describeIssue, unknownKey } from './check.ts';
import { type Layer, mergeTable } from './layers.ts';
import { assetTable } from './pipeline-table.ts';
import { type Document, errorAt, isTable } from './toml.ts';

/** Anything with a table of per-asset settings: a plugin, or the core's own `asset` table. */
export interface Configurable<S = unknown> {
  name: string;
  settings?: SettingsSchema<S>;
  configOnly?: boolean;
}

export const ASSET = { name: 'asset', settings: assetTable } satisfies Configurable;

/** A table before it is parsed. What another asset requests goes between the two. */
export interface Unresolved {
  defaults: Settings;
  given: Settings;
}

export function resolveSettings<S>(owner: Configurable<S>, table: Unresolved, request?: object): S {
  const requested = Object.entries(request ?? {}).filter(([, value]) => value !== undefined);
  const merged = { ...table.defaults, ...Object.fromEntries(requested), ...table.given };
  if (!owner.settings) return merged as S;
  const { success, output, issues } = v.safeParse(owner.settings, merged);
  if (success) return output;
  throw new KilnError(`${[owner.name, v.getDotPath(issues[0]) ?? []].flat().join('.')}: ${describeIssue(issues[0])}`);
}

/** The settings of every asset to which the same layers apply. */
export class AssetSettings {
  readonly layers: Layer[];
  readonly #tables = new Map<string, Unresolved>();
  readonly #resolved = new Map<string, unknown>();

  constructor(layers: Layer[]) {
    this.layers = layers;
  }

  unresolved(name: string): Unresolved {
    let table = this.#tables.get(name);
    if (!table) {
      const merge = (byUser: boolean) =>
        mergeTable(
          this.layers.filter(({ written }) => !!written === byUser),
          name,
        );
      table = { defaults: merge(false), given: merge(true) };
      this.#tables.set(name, table);
    }
    return table;
  }

  of<S>(owner: Configurable<S>): S {
    if (!this.#resolved.has(owner.name))
      this.#resolved.set(owner.name, resolveSettings(owner, this.unresolved(owner.name)));
    return this.#resolved.get(owner.name) as S;
  }

  /**
   * Adds an `.import.toml`. A flat key goes to the first rank of `owners` that knows it;
   * a table such as `[texture]` says whose keys follow.
   */
  withSidecar(document: Document, owners: Configurable[][]): AssetSettings {
    const entriesOf = (owner: Configurable) => owner.settings?.entries ?? {};
    const tables: Record<string, Settings> = {};
    const set = (owner: Configurable, path: string[], values: unknown) => {
      if (owner.configOnly) throw errorAt(document, path, `"${owner.name}" can only be set in the project's config`);
      tables[owner.name] = { ...tables[owner.name], ...checkEntries(document, path, entriesOf(owner), values) };
    };
    for (const [key, value] of Object.entries(document.tables)) {
      const named = owners.flat().find(({ name }) => name === key);
      if (named && isTable(value)) {
        set(named, [key], value);
        continue;
      }
      const knowing = owners.map((rank) => rank.filter((owner) => Object.hasOwn(entriesOf(owner), key)));
      const nearest = knowing.find((rank) => rank.length > 0);
      if (!nearest)
        throw unknownKey(
          document,
          [key],
          owners.flat().flatMap((owner) => Object.keys(entriesOf(owner))),
        );
      const accepting = nearest.filter((owner) => v.is(entriesOf(owner)[key], value));
      for (const owner of accepting.length > 0 ? accepting : nearest.slice(-1)) set(owner, [], { [key]: value });
    }
    return new AssetSettings([...this.layers, { origin: document.file, tables, written: { document, path: [] } }]);
  }
}

/** A project's layers of settings. Assets that match the same rules share one `AssetSettings`. */
export class SettingsLayers {
  /** With no rule applied. */
  readonly project: AssetSettings;
  readonly rules: Layer[];
  readonly #byRules = new Map<string, AssetSettings>();

  constructor(plain: Layer[], rules: Layer[]) {
    this.project = new AssetSettings(plain);
    this.rules = rules;
    this.#byRules.set('', this.project);
  }

  /** Plain data that is equal for equal settings. */
  describe(): unknown {
    return [...this.project.layers, ...this.rules].map(({ tables, written, patterns }) => [
      tables,
      !!written,
      patterns,
    ]);
  }

  at(path: string): AssetSettings {
    let matched = '';
    for (let index = 0; index < this.rules.length; index++) if (this.rules[index].match?.(path)) matched += `${index},`;
    let settings = this.#byRules.get(matched);
    if (!settings) {
      settings = new AssetSettings([...this.project.layers, ...this.rules.filter(({ match }) => match?.(path))]);
      this.#byRules.set(matched, settings);
    }
    return settings;
  }
}

/** The layer of a preset: what each plugin selects for it. */
export function presetLayer(name: string, plugins: AnyPlugin[]): Layer {
  const tables = plugins.map((plugin) => [plugin.name, plugin.presets?.[name as 'web']]);
  return { origin: `preset ${name}`, tables: Object.fromEntries(tables) };
}
