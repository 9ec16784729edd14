import * as v from 'valibot';
import type { Diagnostic } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import type { AnyPlugin, SettingsSchema } from '../plugin/plugin.ts';
import { budgetTable } from './budget-table.ts';
import { bundleTable } from './bundle-table.ts';
import { cacheTable } from './cache-table.ts';
import { checkEntries, label, unknownKey } from './check.ts';
import type { Config } from './config.ts';
import { type ConfigLayers, type Layer, mergeTable, type Selection } from './layers.ts';
import { locate, mountsOf } from './locations.ts';
import { packageTable } from './package-table.ts';
import { pipelineTable } from './pipeline-table.ts';
import { ASSET, presetLayer, resolveSettings, SettingsLayers } from './settings.ts';
import { errorAt, isTable } from './toml.ts';

const PROJECT_TABLES = {
  pipeline: pipelineTable,
  cache: cacheTable,
  bundle: bundleTable,
  package: packageTable,
  budget: budgetTable,
};

const NO_SUCH_PLUGIN = ', since no plugin has this name; the "command" plugin can run a script';

/** The name, in errors, of the tables that the caller lays over the config. */
export const OPTIONS = 'the options';

export type PipelineTable = v.InferOutput<typeof pipelineTable>;

/** `[pipeline]` is needed first: it says which engine and plugins the other tables belong to. */
export function resolvePipeline(layers: Layer[]): PipelineTable {
  for (const { written, tables } of layers) {
    if (!written || !tables.pipeline) continue;
    checkEntries(written.document, [...written.path, 'pipeline'], pipelineTable.entries, tables.pipeline);
  }
  return v.parse(pipelineTable, mergeTable(layers, 'pipeline'));
}

function checkLayer(
  { written, tables, match }: Layer,
  perAsset: Map<string, v.ObjectEntries>,
  others: typeof perAsset,
) {
  if (!written) return;
  for (const [name, table] of Object.entries(tables)) {
    const path = [...written.path, name];
    if (match && others.has(name))
      throw errorAt(written.document, path, `[${name}] is for the whole project, not a rule`);
    const entries = perAsset.get(name) ?? others.get(name);
    const known = [...perAsset.keys(), ...others.keys(), 'rule', 'profile', 'target'];
    const { warnings } = written.document;
    if (entries) checkEntries(written.document, path, entries, table);
    else if (warnings && written.path.length === 0)
      warnings.push(`"${name}" is ignored${didYouMean(name, known, 2) || NO_SUCH_PLUGIN}`);
    else {
      const homes = [...perAsset, ...(match ? [] : others)].filter(([, keys]) => Object.hasOwn(keys, name));
      if (homes.length === 0 || isTable(table)) throw unknownKey(written.document, path, known);
      const places = homes.map(([home]) => (written.path.length > 0 ? `${home} = { ${name} = … }` : `[${home}]`));
      throw errorAt(written.document, path, `"${label(path)}" belongs in ${places.join(' or ')}`);
    }
  }
}

function warningsOf(layers: Layer[]): Diagnostic[] {
  const documents = new Set(layers.flatMap(({ written }) => written?.document ?? []));
  return [...documents].flatMap(({ file, warnings = [] }) =>
    warnings.map((message): Diagnostic => ({ severity: 'warning', file, message })),
  );
}

export interface ConfigInputs extends Selection {
  root: string;
  file?: string;
  engine: { name: string; tables?: Record<string, SettingsSchema<unknown>>; skipsUnclaimed?: boolean };
  /** The engine's defaults. */
  defaults: Layer[];
  layers: ConfigLayers;
  pipeline: PipelineTable;
  plugins: AnyPlugin[];
  defaultPreset?: string;
  dev?: boolean;
  /** The caller named the output folder. */
  exactOutput: boolean;
}

/** Each target and profile gets a folder of its own, unless it, or the caller, names one. */
function outputFolder({ root, pipeline, layers, profile, target, dev, exactOutput }: ConfigInputs): string {
  const named = layers.plain.findLast((layer) => 'output_dir' in mergeTable([layer], 'pipeline'));
  const namedBy = named?.written?.path[0];
  const parts = exactOutput ? [] : [namedBy !== 'target' && target, namedBy !== 'profile' && profile, dev && 'dev'];
  const suffix = parts.map((part) => (part ? `-${part.replace(/[^\p{L}\p{N}._-]/gu, '_')}` : '')).join('');
  return locate(root, locate(root, pipeline.output_dir) + suffix);
}

/** Checks every table, used or not, and merges those in force. */
export function resolveConfig(inputs: ConfigInputs): Config {
  const { root, engine, layers, pipeline, plugins } = inputs;
  const perAsset = new Map([ASSET, ...plugins].map(({ name, settings }) => [name, settings?.entries ?? {}]));
  const others = Object.entries({ ...PROJECT_TABLES, ...engine.tables });
  const projectEntries = new Map(others.map(([name, schema]) => [name, schema.entries as v.ObjectEntries]));
  for (const layer of layers.all) checkLayer(layer, perAsset, projectEntries);

  const unconditional = layers.plain.filter(
    ({ written }) => written?.path.length === 0 && written.document.file !== OPTIONS,
  );
  const preset = pipeline.preset ?? inputs.defaultPreset ?? 'lossless';
  const presets = (inputs.dev ? [preset, 'dev'] : [preset]).map((name) => presetLayer(name, plugins));
  const settings = new SettingsLayers([...inputs.defaults, ...presets, ...layers.plain], layers.rules);
  const table = <S>(name: string, schema: SettingsSchema<S>) =>
    resolveSettings({ name, settings: schema }, settings.project.unresolved(name));

  return {
    root,
    file: inputs.file,
    engine: engine.name,
    engineDir: pipeline.engine_dir && locate(root, pipeline.engine_dir),
    preset,
    profile: inputs.profile,
    target: inputs.target,
    targetTables: layers.all.flatMap(({ written }) => (written?.path[0] === 'target' ? String(written.path[1]) : [])),
    mounts: mountsOf(root, pipeline.source_dir),
    outputDir: outputFolder(inputs),
    baseOutputDir: locate(root, resolvePipeline([...inputs.defaults, ...unconditional]).output_dir),
    cacheDir: locate(root, pipeline.cache_dir),
    ignore: pipeline.ignore,
    hashNames: pipeline.hash_names,
    metaFiles: pipeline.meta_files,
    skipsUnclaimed: engine.skipsUnclaimed ?? false,
    pluginTimeout: pipeline.plugin_timeout,
    cache: table('cache', cacheTable),
    bundle: table('bundle', bundleTable),
    package: table('package', packageTable),
    budget: table('budget', budgetTable),
    tables: Object.fromEntries(
      Object.entries(engine.tables ?? {}).map(([name, schema]) => [name, table(name, schema)]),
    ),
    settings,
    warnings: warningsOf(layers.all),
  };
}
