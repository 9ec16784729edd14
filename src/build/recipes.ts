import { KilnError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { joinPath, type PathParts, splitPath } from '../base/paths.ts';
import { didYouMean, sortedJson } from '../base/text.ts';
import type { Config } from '../config/config.ts';
import { ASSET, type AssetSettings, type Configurable } from '../config/settings.ts';
import { parseDocument } from '../config/toml.ts';
import type { AnyPlugin } from '../plugin/plugin.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Recipe } from './job.ts';
import { readSource, type SourceTable } from './source-table.ts';

/** How one source or group is to be treated. */
export interface Treatment {
  parts: PathParts;
  /** Its path without its extension. */
  base: string;
  settings: AssetSettings;
  plugins: AnyPlugin[];
  recipe: Recipe;
  /** Left out by `skip` or `platforms`, or by an engine that ships only what is claimed. */
  skipped: boolean;
  inspected: boolean;
}

export const shortHash = (text: string): string => sha256(text).slice(0, 24);

const withUsed = (plugins: AnyPlugin[]): AnyPlugin[] => [
  ...new Set(plugins.flatMap((plugin) => [plugin, ...withUsed(plugin.uses ?? [])])),
];

/** Decides which plugins get each source, and with what settings. */
export class Recipes {
  readonly #config: Config;
  readonly #registry: PluginRegistry;
  readonly #identity: string;
  readonly #recipes = new WeakMap<AssetSettings, Map<string, Recipe>>();
  /** Treatments of sources that have no `.import.toml`, which depend on the path alone. */
  readonly #byPath = new Map<string, Treatment>();

  constructor(config: Config, registry: PluginRegistry, identity: string) {
    this.#config = config;
    this.#registry = registry;
    this.#identity = identity;
  }

  recipeFor(plugins: AnyPlugin[], settings: AssetSettings): Recipe {
    const known = this.#recipes.getOrInsertComputed(settings, () => new Map());
    const names = plugins.map(({ name }) => name);
    let recipe = known.get(names.join());
    if (!recipe) {
      const involved = withUsed(plugins);
      const tables = Object.fromEntries(involved.map(({ name }) => [name, settings.unresolved(name)]));
      const origins = names.map((name) => this.#registry.originOf(name));
      recipe = {
        plugins: names,
        settings: tables,
        settingsHash: shortHash(sortedJson([tables, this.#config.hashNames, this.#config.metaFiles])),
        codeHash: shortHash(sortedJson([this.#identity, this.#config.engine, names, origins])),
        costly:
          origins.some(({ builtIn }) => !builtIn) || involved.some((plugin) => plugin.costly?.(settings.of(plugin))),
        builtIn: origins.every(({ builtIn }) => builtIn),
      };
      known.set(names.join(), recipe);
    }
    return recipe;
  }

  /** `owners` get the flat keys of its `.import.toml` first. */
  settingsAt(path: string, table: SourceTable, owners: AnyPlugin[]): AssetSettings {
    const settings = this.#config.settings.at(path);
    const sidecar = table.sidecars.get(path);
    if (!sidecar) return settings;
    const { plugins } = this.#registry;
    const byExtension = this.#registry.byExtension(splitPath(path).extension);
    const ranks: Configurable[][] = [
      [ASSET, ...owners],
      withUsed([...owners, ...byExtension]),
      plugins.filter(({ plan }) => plan),
    ];
    return settings.withSidecar(parseDocument(readSource(sidecar), sidecar.path), ranks);
  }

  isSkipped(settings: AssetSettings): boolean {
    const { skip, platforms } = settings.of(ASSET);
    const { target, knownTargets } = this.#config;
    const unknown = knownTargets && platforms?.find((name) => !knownTargets.includes(name));
    if (unknown) throw new KilnError(`platforms: there is no target "${unknown}"${didYouMean(unknown, knownTargets)}`);
    return skip || (target !== undefined && platforms !== undefined && !platforms.includes(target));
  }

  #treat(parts: PathParts, settings: AssetSettings, plugins: AnyPlugin[]): Treatment {
    const recipe = this.recipeFor(plugins, settings);
    return {
      parts,
      base: joinPath(parts.folder, parts.stem),
      settings,
      plugins,
      recipe,
      skipped: this.isSkipped(settings),
      inspected: plugins.some(({ inspect }) => inspect),
    };
  }

  forSource(path: string, table: SourceTable): Treatment {
    const plain = !table.sidecars.has(path);
    const known = plain && this.#byPath.get(path);
    if (known) return known;
    const parts = splitPath(path);
    const candidates = this.#registry.byExtension(parts.extension);
    const settings = this.settingsAt(path, table, candidates);
    const claiming = settings.of(ASSET).copy
      ? []
      : candidates.filter((plugin) => plugin.claims?.(parts, settings.of(plugin)) ?? true);
    const exclusive = claiming.findLast((plugin) => plugin.exclusive);
    const preferred = exclusive ? [exclusive] : claiming.filter((plugin) => !plugin.fallback);
    const treatment = this.#treat(parts, settings, preferred.length > 0 ? preferred : claiming);
    treatment.skipped ||= this.#config.skipsUnclaimed && claiming.length === 0 && !settings.of(ASSET).copy;
    if (plain) this.#byPath.set(path, treatment);
    return treatment;
  }

  forGroup(key: string, table: SourceTable, plugin: AnyPlugin): Treatment {
    const parts = splitPath(key);
    return this.#treat({ ...parts, stem: parts.name }, this.settingsAt(key, table, [plugin]), [plugin]);
  }
}
