import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { didYouMean } from '../../base/text.ts';
import { bundleTable } from '../../config/bundle-table.ts';
import type { Tables } from '../../config/config.ts';
import { pipelineTable } from '../../config/pipeline-table.ts';
import { isTable, parseDocument } from '../../config/toml.ts';
import type { AnyPlugin } from '../../plugin/plugin.ts';

const PYTHON_FOLDERS = ['plugins', 'pipeline/plugins'];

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
export function readProject(file: string, plugins: AnyPlugin[], warn: (message: string) => void): Tables {
  const builtIn = plugins.map(({ name }) => name);
  for (const path of pythonPlugins(dirname(file), builtIn)) {
    warn(`${path} is not run, since Kiln does not load Python plugins; use the "command" plugin (docs/forge.md)`);
  }
  const { tables } = parseDocument(readFileSync(file), basename(file));
  const owners = [{ name: 'pipeline', settings: pipelineTable }, { name: 'bundle', settings: bundleTable }, ...plugins];
  for (const { name, settings } of owners) {
    const table = tables[name];
    if (!isTable(table)) continue;
    const known = Object.keys(settings?.entries ?? {});
    for (const key of Object.keys(table).filter((given) => !known.includes(given))) {
      warn(`"${name}.${key}" is ignored${didYouMean(key, known, 3)}`);
      delete table[key];
    }
  }
  return tables;
}
