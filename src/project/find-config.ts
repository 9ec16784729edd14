import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { relativePath } from '../base/paths.ts';
import { splitLayers } from '../config/layers.ts';
import { locate } from '../config/locations.ts';
import { resolvePipeline } from '../config/resolve.ts';
import { type Document, parseDocument } from '../config/toml.ts';
import type { Engine } from '../engines/engine.ts';
import { loadEngine, PROJECT_FILES } from '../engines/index.ts';
import type { ProjectOptions } from './project.ts';

export const CONFIG_NAME = 'kiln.toml';

const engineOf = (name: string) => PROJECT_FILES.find(([pattern]) => pattern.test(name))?.[1];

/** The project file of the given engine, or of the first engine that has one here. */
function findEngineFile(folder: string, engine?: string): string | undefined {
  const names = readdirSync(folder).sort();
  const engines = engine ? [engine] : PROJECT_FILES.map(([, name]) => name);
  const found = engines
    .map((wanted) => names.filter((name) => engineOf(name) === wanted))
    .find((list) => list.length > 0);
  if (found?.[1])
    throw new KilnError(`there are several project files (${found.join(', ')}); choose one with --config`);
  return found && join(folder, found[0]);
}

/** `named` is a file, or a folder to look in. */
export function findConfigFile(cwd: string, named?: string): string | undefined {
  const place = named === undefined ? cwd : locate(cwd, named);
  const stats = statSync(place, { throwIfNoEntry: false });
  if (stats?.isFile()) return place;
  const names = stats ? readdirSync(place) : [];
  if (names.includes(CONFIG_NAME)) return join(place, CONFIG_NAME);
  const misnamed = names.find((name) => /^kiln\.toml(\.txt)?$/i.test(name));
  if (misnamed) throw new KilnError(`rename this file to ${CONFIG_NAME}`, { file: misnamed });
  const file = stats && findEngineFile(place);
  if (!file && place !== cwd) throw new KilnError('no project file was found here', { file: named ?? place });
  return file;
}

/** Reads the engine's own project file, if there is one, and then Kiln's, which wins over it. */
export async function readProjectFiles(
  cwd: string,
  file: string | undefined,
  { defaultEngine, target, profile }: ProjectOptions,
  track: (file: string) => void,
): Promise<{ documents: Document[]; engine: Engine }> {
  if (!file)
    return { documents: [{ file: CONFIG_NAME, tables: {} }], engine: await loadEngine(defaultEngine ?? 'standard') };
  const name = basename(file);
  const implied = engineOf(name) ?? (name === CONFIG_NAME ? undefined : defaultEngine);
  const own = implied ? [] : [parseDocument(readFileSync(file), relativePath(cwd, file))];
  const pipeline = resolvePipeline(splitLayers(own, { target }).plain);
  const engine = await loadEngine(pipeline.engine ?? implied ?? 'standard');

  const foreign = implied ? file : engine.readProject && findEngineFile(dirname(file), engine.name);
  if (!foreign) return { documents: own, engine };
  const engineDir = pipeline.engine_dir && locate(dirname(file), pipeline.engine_dir);
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const tables = (await engine.readProject?.(foreign, { engineDir, target, profile, track, warn })) ?? {};
  const text = foreign.endsWith('.toml') ? readFileSync(foreign, 'utf8') : undefined;
  return { documents: [{ file: relativePath(cwd, foreign), tables, text, warnings }, ...own], engine };
}
