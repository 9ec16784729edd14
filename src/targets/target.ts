import type { BuildResult } from '../build/result.ts';
import type { Config } from '../config/config.ts';

type Awaitable<T> = T | Promise<T>;

/** A file's contents, or the absolute path of a file to copy. */
export type Content = Uint8Array | string | { file: string; executable?: boolean };

/** A package in the making, by `/`-separated path from its root. */
export type Files = ReadonlyMap<string, Content>;

/** A program or npm package that a target needs. */
export interface Tool {
  name: string;
  /** Where it is; undefined if it is missing. */
  path: string | undefined;
  /** How to get it. */
  install: string;
}

/** What is known before anything is cooked. */
export interface Setup {
  config: Config;
  target: string;
  /** The game's name as players see it. It may hold any text. */
  name: string;
  /** The name, less what some system forbids in a file name. */
  fileName: string;
  dev: boolean;
  embedded: boolean;
  /** Compile even when nothing changed or a prebuilt executable is configured. */
  headless: boolean;
  /** False under `--no-compile`. */
  compiles: boolean;
  /** A folder in the cache for this target's intermediate files. It lasts between runs. */
  workDir: string;
  say(text: string): void;
  /** Takes what tools print, a line at a time. */
  log(line: string): void;
}

export interface PackageContext extends Setup {
  build: BuildResult;
  /** Where the package will go. Only the flow writes there. */
  outputDir: string;
}

/** A finished package, to launch. */
export interface LaunchContext extends Setup {
  outputDir: string;
  /** The absolute path of the product. */
  product: string;
}

/** The steps run in the order written here. Each takes the files that the one before it returned. */
export interface Target {
  kind: 'target';
  name: string;
  /** One line, for `kiln doctor`. */
  summary?: string;
  /** The default package folder, relative to the config. Without it, `dist/NAME`. */
  outputDir?(setup: Setup): string;
  /** What `compile` needs. A missing one is an error before any cooking starts, except under `--no-compile`. */
  tools?(setup: Setup): Tool[];
  /** Runs before cooking. Throws if the settings cannot give a package. */
  before?(setup: Setup): Awaitable<void>;
  /** Says where everything goes. Without it, the cooked assets lie under `assets/`. */
  layout?(context: PackageContext): Awaitable<Files>;
  /** Packs or embeds. It may stage generated sources, but runs no toolchain. */
  pack?(files: Files, context: PackageContext): Awaitable<Files>;
  /** Runs the toolchain and adds what it made. Left out under `--no-compile`. */
  compile?(files: Files, context: PackageContext): Awaitable<Files>;
  /** The path in the package of what a player opens. It must be there after `compile`. */
  product?(setup: Setup): string;
  /** Throws if the product is not what it should be, which keeps the last good package. Follows `compile`. */
  check?(files: Files, context: PackageContext): Awaitable<void>;
  /** Runs once the package is in place. */
  after?(context: PackageContext): Awaitable<void>;
  /** For `kiln run`. Resolves when the game ends. Without it, the product is run as a program. */
  launch?(context: LaunchContext): Awaitable<void>;
}

/**
 * Describes a kind of package. Default-export it from a file in the plugins folder.
 *
 * @example
 * export default defineTarget({
 *   name: 'kiosk',
 *   pack: (files, context) => new Map([...files, ['title.txt', context.name]]),
 * });
 */
export function defineTarget(target: Omit<Target, 'kind'>): Target {
  return { ...target, kind: 'target' };
}

/** The targets that fit a project. */
export type TargetList = (config: Config) => Target[];
