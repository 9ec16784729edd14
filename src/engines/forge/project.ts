import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { didYouMean } from '../../base/text.ts';
import { bundleTable } from '../../config/bundle-table.ts';
import type { Tables } from '../../config/config.ts';
import { pipelineTable } from '../../config/pipeline-table.ts';
import { isTable, parseDocument } from '../../config/toml.ts';
import type { AnyPlugin } from '../../plugin/plugin.ts';

/** Tables that mean nothing to Forge, and that Kiln checks as it would in its own file. */
const KILN_TABLES = ['rule', 'profile', 'target', 'asset', 'cache', 'package', 'budget'];
const PYTHON_FOLDERS = ['plugins', 'pipeline/plugins'];
const USE_COMMAND = 'run the script from a rule with the "command" plugin (docs/forge.md)';

/** Those that Forge itself comes with are named after Kiln's. */
function pythonPlugins(root: string, builtIn: string[]): string[] {
  return PYTHON_FOLDERS.flatMap((folder) => {
    if (!statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()) return [];
    return readdirSync(join(root, folder))
      .filter((name) => /^[^._].*\.py$/.test(name) && !builtIn.includes(basename(name, '.py')))
      .map((name) => `${folder}/${name}`)
      .filter((path) => readFileSync(join(root, path)).includes('AssetPlugin'))
      .sort();
  });
}

/** Forge passes over keys that it does not know, so here they are warnings and not errors. */
export function readProject(file: string, plugins: AnyPlugin[]): Tables {
  const name = basename(file);
  const known = new Map<string, object>([
    ['pipeline', pipelineTable.entries],
    ['bundle', bundleTable.entries],
    ...plugins.map((plugin): [string, object] => [plugin.name, plugin.settings?.entries ?? {}]),
  ]);
  const notices = pythonPlugins(dirname(file), [...known.keys()]).map(
    (path) => `${path} is not run, since Kiln does not load Python plugins; ${USE_COMMAND}`,
  );

  const tables: Tables = {};
  for (const [table, value] of Object.entries(parseDocument(readFileSync(file), name).tables)) {
    const keys = Object.keys(known.get(table) ?? {});
    if (!known.has(table) && !KILN_TABLES.includes(table)) {
      const hint = didYouMean(table, known.keys(), 2) || `; if it is for a Python plugin, ${USE_COMMAND}`;
      notices.push(`${name}: "${table}" is ignored${hint}`);
      continue;
    }
    tables[table] = value;
    if (!known.has(table) || !isTable(value)) continue;
    for (const key of Object.keys(value).filter((given) => !keys.includes(given))) {
      notices.push(`${name}: "${table}.${key}" is ignored${didYouMean(key, keys, 3)}`);
      delete value[key];
    }
  }
  return { ...tables, forge: { notices } };
}
