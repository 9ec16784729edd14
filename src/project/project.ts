import type { Builder } from '../build/builder.ts';
import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { Config, Tables } from '../config/config.ts';
import type { Engine } from '../engines/engine.ts';
import type { PluginRegistry } from '../plugin/registry.ts';

export interface ProjectOptions {
  /** Where to look for the config, and what the other paths here are relative to. */
  cwd?: string;
  config?: string;
  profile?: string;
  preset?: string;
  /** The package target to cook for. It selects `[target.NAME]`, platform filters and an output folder of its own. */
  target?: string;
  /** The preset to use when neither the config nor `preset` names one. */
  defaultPreset?: string;
  /** The engine to use when there is no project file to say. */
  defaultEngine?: string;
  /** Lays each plugin's quick `dev` settings over the preset, and uses an output folder of its own. */
  dev?: boolean;
  sourceDir?: string;
  outputDir?: string;
  pluginsDir?: string;
  /** How many threads cook at once. Defaults to the number of cores. */
  jobs?: number;
  /** Cooks only on other threads, and starts them at once, so that this one stays free to serve requests. */
  background?: boolean;
  /** Tables laid over the config's own. */
  overrides?: Tables;
}

export interface Project {
  config: Config;
  engine: Engine;
  registry: PluginRegistry;
  /** The build engine behind this project, for code that looks into its records. */
  builder: Builder;
  /** What the project's plugin files export that is not a plugin, such as targets. */
  extensions: unknown[];
  /** Absolute paths of the config and of the plugins' code. When one changes, open the project again. */
  files: string[];
  /** Where plugin files are looked for. It need not exist. */
  pluginsDir: string;
  /** Failed assets are reported in the result. It throws only if no build is possible. */
  build(options?: BuildOptions): Promise<BuildResult>;
  /** Builds, and keeps other builds out until `use` has finished with the output folder. */
  withBuild<T>(options: BuildOptions, use: (result: BuildResult) => Promise<T>): Promise<T>;
  /** Stops the threads. */
  close(): Promise<void>;
}
