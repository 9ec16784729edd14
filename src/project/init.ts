import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { KilnError, UsageError } from '../base/errors.ts';
import { packageFile } from '../base/package-file.ts';
import { relativePath, splitPath } from '../base/paths.ts';
import { nearestOrAll } from '../base/text.ts';
import { locate } from '../config/locations.ts';
import { PRESETS } from '../config/pipeline-table.ts';
import { loadEngine } from '../engines/index.ts';
import { CONFIG_NAME, findConfigFile } from './find-config.ts';
import type { ProjectOptions } from './project.ts';

const SOURCE_FOLDERS = /^(raw-?)?(assets?|art|content|resources|res|media)$/i;
const NOT_ASSETS = /^(\..*|node_modules|build|dist|plugins|src|docs|tests?)$/;
const SPRITE_FOLDERS = /^(sprites|ui|icons|hud|atlas(es)?)$/i;
const ENTRIES = [
  'index.html',
  'src/main.ts',
  'src/main.js',
  'main.ts',
  'main.js',
  'main.py',
  'CMakeLists.txt',
  'Makefile',
];

const subfolders = (folder: string) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NOT_ASSETS.test(entry.name))
    .map(({ name }) => name)
    .sort();

const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

/** JSON's strings and lists of them are TOML's too. */
const toml = (value: string | string[]) =>
  JSON.stringify(value).replaceAll('","', '", "').replaceAll('\x7f', '\\u007f');

/** A folder named for assets; or else each folder that holds some, mounted under its own name. */
function findSources(root: string, isAsset: (path: string) => boolean): Record<string, string> {
  const folders = subfolders(root);
  const named = folders.find((name) => name === 'assets') ?? folders.find((name) => SOURCE_FOLDERS.test(name));
  if (named) return { '': named };
  const holding = folders.filter((name) => filesIn(join(root, name)).some(isAsset));
  if (holding.length > 0) return Object.fromEntries(holding.map((name) => [name, name]));
  return { '': readdirSync(root).some(isAsset) ? '.' : 'assets' };
}

/** Keeps the parts of the template between `# <name` and `# >` whose name is among `wanted`. */
function fill(template: string, wanted: Set<string>, values: Record<string, string>): string {
  return template
    .replace(/^# <(\w+)\n([\s\S]*?)^# >\n/gm, (_, name, text) => (wanted.has(name) ? text : ''))
    .replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]);
}

export async function init({ cwd = '.', config = CONFIG_NAME, preset = 'lossless' }: ProjectOptions): Promise<string> {
  if (!(PRESETS as readonly string[]).includes(preset))
    throw new UsageError(`there is no preset "${preset}"${nearestOrAll(preset, PRESETS)}`);
  const file = locate(locate(process.cwd(), cwd), config);
  const root = dirname(file);
  const existing = existsSync(file) ? file : config === CONFIG_NAME && findConfigFile(root);
  if (existing)
    throw new KilnError('this project file is already there, and Kiln reads it as it is', {
      file: relativePath(root, existing),
    });

  const { plugins } = await loadEngine('standard');
  const typesOf = (path: string) =>
    plugins.filter(({ extensions }) => extensions.includes(splitPath(path).extension)).map(({ name }) => name);
  const mounts = findSources(root, (path) => typesOf(path).some((type) => type !== 'data'));
  const single = mounts[''];
  if (single) mkdirSync(join(root, single), { recursive: true });

  const tops = single ? subfolders(join(root, single)) : Object.keys(mounts);
  const paths = tops
    .flatMap((name) => filesIn(join(root, single ?? '', name)))
    .concat(single ? readdirSync(join(root, single)) : []);
  const atlases = tops
    .filter((name) => SPRITE_FOLDERS.test(name))
    .map((name) => {
      const loose = readdirSync(join(root, single ?? '', name)).some((path) => typesOf(path).includes('texture'));
      return loose || !/^(sprites|atlas)/i.test(name) ? name : `${name}/*`;
    });
  const entry = ENTRIES.find((name) => existsSync(join(root, name)));

  const wanted = new Set([...paths.flatMap(typesOf), ...(single === '.' ? ['root'] : [])]);
  const text = fill(readFileSync(packageFile('templates/kiln.toml'), 'utf8'), wanted, {
    source: single
      ? toml(single)
      : `{ ${Object.keys(mounts)
          .map((name) => `${toml(name)} = ${toml(name)}`)
          .join(', ')} }`,
    preset: toml(preset),
    atlases: toml(atlases.length > 0 ? atlases : ['sprites/*']),
    name: toml(basename(root)),
    entry: entry ? `entry = ${toml(entry)}` : '# entry = "index.html"',
  });
  writeFileSync(file, text, { flag: 'wx' });
  return file;
}
