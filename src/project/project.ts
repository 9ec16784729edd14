import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { packageFile } from '../base/package-file.ts';
import { isWithin } from '../base/paths.ts';
import { nearestOrAll } from '../base/text.ts';
import { Builder } from '../build/builder.ts';
import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { Config, Tables } from '../config/config.ts';
import { type Layer, splitLayers } from '../config/layers.ts';
import { locate } from '../config/locations.ts';
import { PRESETS } from '../config/pipeline-table.ts';
import { OPTIONS, resolveConfig, resolvePipeline } from '../config/resolve.ts';
import type { Engine } from '../engines/engine.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import { findConfigFile, readProjectFiles } from './find-config.ts';
import { kilnIdentity } from './identity.ts';
import { findPluginModules } from './plugin-modules.ts';
import { loadRegistry, type RegistrySpec } from './registry.ts';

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

/** What the caller's options set, as tables to lay over the config's. */
function overridesOf(
  cwd: string,
  { overrides = {}, preset, sourceDir, outputDir, pluginsDir }: ProjectOptions,
): Tables {
  if (preset !== undefined && !(PRESETS as readonly string[]).includes(preset)) {
    throw new UsageError(`there is no preset "${preset}"${nearestOrAll(preset, PRESETS)}`);
  }
  const pipeline: Tables = { ...(overrides.pipeline as Tables), ...(preset && { preset }) };
  for (const [key, path] of Object.entries({ source_dir: sourceDir, output_dir: outputDir, plugins_dir: pluginsDir })) {
    if (path !== undefined) pipeline[key] = locate(cwd, path);
  }
  // One config then serves developers, who read the shared cache, and CI, which fills it.
  const { KILN_CACHE_REMOTE: remote, KILN_CACHE_WRITE: write } = process.env;
  const cache = {
    ...(remote && { remote }),
    ...(write && { write: /^(1|true)$/i.test(write) }),
    ...(overrides.cache as Tables),
  };
  return { ...overrides, pipeline, cache };
}

/**
 * Reads a project's config and loads its plugins. Close it when done.
 *
 * @example
 * const project = await openProject({ cwd: 'my-game', preset: 'web' });
 * const { ok, diagnostics } = await project.build();
 * await project.close();
 */
export async function openProject(options: ProjectOptions = {}): Promise<Project> {
  const { profile, target, dev, defaultPreset, background, jobs = availableParallelism() } = options;
  if (!Number.isInteger(jobs) || jobs < 1) throw new UsageError('the number of jobs must be a whole number, 1 or more');
  const cwd = locate(process.cwd(), options.cwd ?? '.');
  const file = findConfigFile(cwd, options.config);
  const root = file ? dirname(file) : cwd;
  const files: string[] = [];
  const { documents, engine } = await readProjectFiles(cwd, file, options, (read) => files.push(read));
  const layers = splitLayers(documents, { profile, target });
  const overrides = splitLayers([{ file: OPTIONS, tables: overridesOf(cwd, options) }], {});
  for (const key of ['plain', 'rules', 'all'] as const) layers[key].push(...overrides[key]);

  const defaults: Layer[] = [{ origin: `engine ${engine.name}`, tables: engine.defaults ?? {} }];
  if (target) defaults.push({ origin: `target ${target}`, tables: engine.targetDefaults?.(target) ?? {} });
  const pipeline = resolvePipeline([...defaults, ...layers.plain]);

  const identity = kilnIdentity();
  const pluginsDir = locate(root, pipeline.plugins_dir || 'plugins');
  const cacheDir = locate(root, pipeline.cache_dir);
  const named = pipeline.plugins_dir !== undefined;
  const modules = await findPluginModules({
    root,
    cacheDir,
    folder: pipeline.plugins_dir === false ? undefined : pluginsDir,
    named,
    packages: pipeline.plugins,
    identity,
  });
  const spec: RegistrySpec = {
    engine: engine.name,
    identity,
    modules: modules.map(({ name, file, identity, role }) => ({ name, file, identity, role })),
  };
  const { registry, extensions } = await loadRegistry(spec);

  const { plugins } = registry;
  const config = resolveConfig({
    root,
    file,
    engine,
    defaults,
    layers,
    pipeline,
    plugins,
    profile,
    target,
    dev,
    defaultPreset,
    exactOutput: options.outputDir !== undefined,
  });
  files.push(...documents.map((document) => locate(cwd, document.file)));
  const code = modules.flatMap(({ inputs }) => inputs.map(([input]) => input));
  const worker = { script: packageFile('dist/worker.js'), data: spec };
  // A source that a plugin imports is still an asset.
  const projectFiles = [...files, ...code.filter((input) => isWithin(pluginsDir, input))];
  if (projectFiles.length > files.length) projectFiles.push(pluginsDir);
  files.push(...code);
  const builder = new Builder({ config, registry, identity, projectFiles, worker, jobs, background });
  if (background) builder.workshop();

  const budgets = Object.keys(config.budget).length > 0 ? await import('./budget.ts') : undefined;
  const withBuild = <T>(build: BuildOptions, use: (result: BuildResult) => Promise<T>) => {
    const checked = budgets && !build.dryRun ? budgets.enforcingBudgets(build, config, registry) : build;
    return builder.withBuild({ ...checked, adopt: build.adopt || engine.adoptsOutput }, use);
  };
  return {
    config,
    engine,
    registry,
    builder,
    extensions,
    files,
    pluginsDir,
    withBuild,
    build: (build = {}) => withBuild(build, async (result) => result),
    close: () => builder.close(),
  };
}

/** Opens a project for the length of `use`. */
export async function withProject<T>(options: ProjectOptions, use: (project: Project) => Promise<T>): Promise<T> {
  const project = await openProject(options);
  try {
    return await use(project);
  } finally {
    await project.close();
  }
}

/**
 * Builds a project once.
 *
 * @example
 * const { cooked, failed } = await build({ cwd: 'my-game' });
 */
export function build(options: ProjectOptions & BuildOptions = {}): Promise<BuildResult> {
  return withProject(options, (project) => project.build(options));
}
