import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { packageFile } from '../base/package-file.ts';
import { didYouMean } from '../base/text.ts';
import { Builder } from '../build/builder.ts';
import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { Tables } from '../config/config.ts';
import { type Layer, splitLayers } from '../config/layers.ts';
import { locate } from '../config/locations.ts';
import { PRESETS } from '../config/pipeline-table.ts';
import { resolveConfig, resolvePipeline } from '../config/resolve.ts';
import { loadEngine } from '../engines/index.ts';
import { findConfigFile, readConfigFile } from './find-config.ts';
import { kilnIdentity } from './identity.ts';
import { findPluginModules } from './plugin-modules.ts';
import type { Project, ProjectOptions } from './project.ts';
import { loadRegistry, type RegistrySpec } from './registry.ts';

/** What the caller's options set, as tables to lay over the config's. */
function overridesOf(
  cwd: string,
  { overrides = {}, preset, sourceDir, outputDir, pluginsDir }: ProjectOptions,
): Tables {
  if (preset !== undefined && !(PRESETS as readonly string[]).includes(preset)) {
    throw new UsageError(`there is no preset "${preset}"${didYouMean(preset, PRESETS)}`);
  }
  const pipeline: Tables = { ...(overrides.pipeline as Tables), ...(preset && { preset }) };
  for (const [key, path] of Object.entries({ source_dir: sourceDir, output_dir: outputDir, plugins_dir: pluginsDir })) {
    if (path !== undefined) pipeline[key] = locate(cwd, path);
  }
  return { ...overrides, pipeline };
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
  const { document, engine: implied } = await readConfigFile(cwd, file, options.defaultEngine);

  const layers = splitLayers(document, { profile, target });
  const overrides = splitLayers({ file: 'the options', tables: overridesOf(cwd, options) }, {});
  for (const key of ['plain', 'rules', 'all'] as const) layers[key].push(...overrides[key]);

  const engine = await loadEngine(resolvePipeline(layers.plain).engine ?? implied ?? 'standard');
  const defaults: Layer[] = [{ origin: `engine ${engine.name}`, tables: engine.defaults ?? {} }];
  if (target) defaults.push({ origin: `target ${target}`, tables: engine.targetDefaults?.(target) ?? {} });
  const pipeline = resolvePipeline([...defaults, ...layers.plain]);

  const identity = kilnIdentity();
  const pluginsDir = locate(root, pipeline.plugins_dir ?? 'plugins');
  const cacheDir = locate(root, pipeline.cache_dir);
  const named = pipeline.plugins_dir !== undefined;
  const modules = await findPluginModules({
    root,
    cacheDir,
    folder: pluginsDir,
    named,
    packages: pipeline.plugins,
    identity,
  });
  const spec: RegistrySpec = {
    engine: engine.name,
    identity,
    modules: modules.map(({ inputs: _, ...module }) => module),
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
  });
  const files = [...(file ? [file] : []), ...modules.flatMap(({ inputs }) => inputs.map(([input]) => input))];
  const worker = { script: packageFile('dist/worker.js'), data: spec };
  const projectFiles = modules.length > 0 ? [...files, pluginsDir] : files;
  const builder = new Builder({ config, registry, identity, projectFiles, worker, jobs, background });
  if (background) await builder.workshop();

  const withBuild = <T>(build: BuildOptions, use: (result: BuildResult) => Promise<T>) =>
    builder.withBuild({ ...build, adopt: build.adopt || engine.adoptsOutput }, use);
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
