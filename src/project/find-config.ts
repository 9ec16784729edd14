import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { relativePath } from '../base/paths.ts';
import { locate } from '../config/locations.ts';
import { type Document, parseDocument } from '../config/toml.ts';
import { loadEngine, PROJECT_FILES } from '../engines/index.ts';

export const CONFIG_NAME = 'kiln.toml';

export function findConfigFile(cwd: string, named?: string): string | undefined {
  if (named !== undefined) {
    const file = locate(cwd, named);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile())
      throw new KilnError('the config file was not found', { file: named });
    return file;
  }
  if (existsSync(join(cwd, CONFIG_NAME))) return join(cwd, CONFIG_NAME);
  const names = readdirSync(cwd).sort();
  const miscased = names.find((name) => /^kiln\.toml(\.txt)?$/i.test(name));
  if (miscased) throw new KilnError(`rename this file to ${CONFIG_NAME}`, { file: miscased });
  const found =
    PROJECT_FILES.map(([pattern]) => names.filter((name) => pattern.test(name))).find((list) => list.length > 0) ?? [];
  if (found.length > 1)
    throw new KilnError(`there are several project files (${found.join(', ')}); choose one with --config`);
  return found[0] && join(cwd, found[0]);
}

/** Reads `kiln.toml`, or an engine's own project file in the same shape. */
export async function readConfigFile(
  cwd: string,
  file: string | undefined,
  defaultEngine?: string,
): Promise<{ document: Document; engine?: string }> {
  if (!file) return { document: { file: CONFIG_NAME, tables: {} }, engine: defaultEngine };
  const shown = relativePath(cwd, file);
  const name = basename(file);
  const engine =
    PROJECT_FILES.find(([pattern]) => pattern.test(name))?.[1] ?? (name === CONFIG_NAME ? undefined : defaultEngine);
  const tables = engine && (await (await loadEngine(engine)).readProject?.(file));
  if (!tables) return { document: parseDocument(readFileSync(file), shown), engine };
  return {
    document: { file: shown, tables, text: name.endsWith('.toml') ? readFileSync(file, 'utf8') : undefined },
    engine,
  };
}
