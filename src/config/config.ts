import type { Diagnostic } from '../base/errors.ts';
import type { BudgetTable } from './budget-table.ts';
import type { BundleTable } from './bundle-table.ts';
import type { CacheTable } from './cache-table.ts';
import type { PackageTable } from './package-table.ts';
import type { SettingsLayers } from './settings.ts';

/** TOML tables by name: `{ texture: { max_size: 512 } }`. */
export type Tables = Record<string, unknown>;

/** A source folder, and the path under which its files appear. */
export interface Mount {
  prefix: string;
  folder: string;
}

/** A project's checked settings. Its own paths are absolute; those inside tables are relative to `root`. */
export interface Config {
  root: string;
  /** The project file that was read, if any. */
  file?: string;
  engine: string;
  engineDir?: string;
  preset: string;
  profile?: string;
  target?: string;
  /** The names of its `[target.NAME]` tables. */
  targetTables: string[];
  /** Every target there is. Only packaging knows them, and sets this so that a misspelt platform is an error. */
  knownTargets?: string[];
  mounts: Mount[];
  outputDir: string;
  /** The output folder before any profile or target is added to its name. */
  baseOutputDir: string;
  cacheDir: string;
  ignore: string[];
  hashNames: boolean;
  metaFiles: boolean;
  /** A source that no plugin claims is left out, unless `copy` is set for it. */
  skipsUnclaimed: boolean;
  /** Seconds for which a project's own plugin may run on one asset. */
  pluginTimeout: number;
  cache: CacheTable;
  bundle: BundleTable;
  package: PackageTable;
  budget: BudgetTable;
  /** The engine's own tables. */
  tables: Tables;
  settings: SettingsLayers;
  /** About the project's files. Every build repeats them. */
  warnings: Diagnostic[];
}
