import type { GenericSchema, ObjectEntries } from 'valibot';
import type { PathParts } from '../base/paths.ts';
import type { Manifest, ManifestEntry, Meta } from './manifest.ts';
import type { Step } from './step.ts';

export type Settings = Record<string, unknown>;
type Awaitable<T> = T | Promise<T>;

/** A valibot object schema in which every key is optional. */
export type SettingsSchema<S> = GenericSchema<unknown, S> & { readonly entries: ObjectEntries };

/** Settings that one asset implies for another, by plugin name: `{ texture: { role: 'normal' } }`. */
export type Request = Record<string, Settings>;

export interface Member<S = Settings> {
  path: string;
  /** The group plugin's settings as they resolve for this file, its `.import.toml` included. */
  settings: S;
}

export interface Asset<S = Settings> extends PathParts {
  /** The source path, or a group's key. */
  path: string;
  /** What to name outputs after. It keeps the extension (`hero.tga`) when a sibling would get the same name. */
  stem: string;
  /** The source's contents. Do not change them. Empty for a group. */
  bytes: Uint8Array;
  settings: S;
  /** A group's sources, in the order that `plan` gave. Empty for a single source. */
  members: Member<S>[];
}

/**
 * How a hook reaches other sources. Every answer is recorded, "missing" too, and the hook runs again when one changes.
 * A path is a source path (`ui/ok.png`), or is relative to the asset if it starts with `./` or `../`.
 */
export interface ReadContext {
  /** Throws if there is no such source. */
  read(path: string): Promise<Uint8Array>;
  exists(path: string): boolean;
  /** Sorted source paths. */
  list(glob: string | string[]): Promise<string[]>;
  /**
   * The source path of a reference as written inside the source `from` (by default, this asset).
   * Backslashes count as slashes. Throws if it leaves the source folders.
   */
  locate(reference: string, from?: string): string;
  /** Another plugin's settings for this asset. It must be listed in `uses`. The user's settings beat `request`. */
  settings<S>(plugin: Plugin<S>, request?: Partial<S>): S;
  warn(message: string): void;
}

export interface PlanContext extends ReadContext {
  /** Makes one job of many sources. They get no manifest entry of their own, unless some asset requests them. */
  group(key: string, members: string[]): void;
  /** Marks a source as part of this asset: it is not shipped by itself, unless some asset requests it. */
  consume(path: string): void;
  /** Says that this asset refers to another, and which settings that implies. Conflicting requests make variants. */
  request(path: string, request?: Request): void;
}

export interface EmitOptions {
  /** Lists the file first in the manifest, though it was emitted later. */
  main?: boolean;
  /** Keeps the name as it is under `hash_names`. */
  fixedName?: boolean;
  /** A file for tools: written to the output folder, but left out of packs and packages. */
  support?: boolean;
}

export interface ToolRun {
  /** The program and its arguments. There is no shell. One that names a file in the project is tracked. */
  command: string[];
  /** Files to put in the temporary folder that the program runs in, by relative path. */
  inputs: Record<string, Uint8Array>;
  /** Further project files that the program reads, relative to the config. */
  uses?: string[];
  /** Seconds. */
  timeout: number;
}

export interface Context extends ReadContext {
  /**
   * Adds an output. `name` is relative to the asset's folder, or to the output's root if it starts with `/`.
   * Returns the final name in the same form, which is what other outputs must refer to.
   */
  emit(name: string, data: Uint8Array | string, options?: EmitOptions): string;
  /** Adds to the manifest entry's `meta`. */
  describe(meta: Meta): void;
  /**
   * Waits for another asset, and makes it a dependency. To get the variant made for a request, pass the same request.
   * Throws if that asset failed or is missing, or if it waits for this one.
   */
  resolve(path: string, request?: Request): Promise<ManifestEntry>;
  /** The relative path from this asset's folder to a file that `resolve` listed. */
  link(file: string): string;
  /** Runs a step, or takes its result from the cache. Steps that are awaited together spread over the pool. */
  step<Input, Output>(step: Step<Input, Output>, input: Input): Promise<Output>;
  /**
   * Takes a value from the local cache, or makes it here and stores it: for costly work whose input would itself be
   * costly to make. Both are plain data, and `key` must cover everything that the value depends on.
   */
  remember<T>(key: unknown, create: () => Awaitable<T>): Promise<T>;
  /** One value per job and key, shared by all the plugins of a source. */
  memo<T>(key: string, create: () => T): T;
  /** Runs an outside program that the config names. Returns the files it wrote, by relative path. */
  run(tool: ToolRun): Promise<Map<string, Uint8Array>>;
}

export interface Plugin<S = Settings> {
  /** Also the name of its table in the config. */
  name: string;
  /** The manifest `type` of its assets. Defaults to `name`. */
  type?: string;
  /** With the dot, in any letter case. `*` stands for every file. */
  extensions: string[];
  settings?: SettingsSchema<S>;
  /** The settings that each preset selects. `dev` is laid over the preset for `--dev` packages: it trades size for time. */
  presets?: Partial<Record<'web' | 'desktop' | 'mobile' | 'dev', Settings>>;
  /** Plugins whose settings it gets from `context.settings`. */
  uses?: AnyPlugin[];
  /** Every step that it runs, so that other threads and machines can find them. */
  steps?: Step<never, unknown>[];
  /** No other plugin gets a source that this one claims. */
  exclusive?: boolean;
  /** It gets a source only if no other plugin claims it. */
  fallback?: boolean;
  /** Its settings may not come from `.import.toml` files. */
  configOnly?: boolean;
  /** Narrows `extensions`. A source that no plugin claims is copied. */
  claims?(source: PathParts, settings: S): boolean;
  /** The extensions it may put after `asset.stem`. With these, `hero.png` and `hero.jpg` can both become WebP. */
  outputExtensions?(source: PathParts, settings: S): string[];
  /** Whether even a small source is slow to cook with these settings, and so worth looking for in a team's cache. */
  costly?(settings: S): boolean;
  /** Whether `plan` and `finalize` have anything to do under the project's settings. Saves running them. */
  enabled?(settings: S): boolean;
  /** Runs once for the project, before any job. */
  plan?(settings: S, context: PlanContext): Awaitable<void>;
  /** Runs for each claimed source, before any job. Keep it light: it only finds references. */
  inspect?(asset: Asset<S>, context: PlanContext): Awaitable<void>;
  /** Cooks a source or a group. A source's plugins run one after another, in the order they were registered. */
  process?(asset: Asset<S>, context: Context): Awaitable<void>;
  /** Runs after every job, to make outputs about the whole project. */
  finalize?(manifest: Manifest, context: Context, settings: S): Awaitable<void>;
}

export type AnyPlugin = Plugin<unknown>;

/**
 * Describes how to cook a kind of asset. Its hooks must be pure: they reach files only through their context.
 *
 * @example
 * export default definePlugin({
 *   name: 'level',
 *   extensions: ['.lvl'],
 *   settings: v.object({ minify: v.optional(v.boolean(), true) }),
 *   async process(asset, context) {
 *     const tiles = await context.read('tiles.json');
 *     context.emit(`${asset.stem}.bin`, encodeLevel(asset.bytes, tiles, asset.settings));
 *   },
 * });
 */
export function definePlugin<S = Record<string, never>>(plugin: Plugin<S>): Plugin<S> {
  return plugin;
}
