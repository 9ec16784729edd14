import { resolve } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { isWithin, joinPath, relativePath } from '../base/paths.ts';
import { didYouMean } from '../base/text.ts';
import { SIDECAR } from '../build/source-table.ts';
import type { Config } from '../config/config.ts';
import { locate } from '../config/locations.ts';
import type { Survey } from './survey.ts';

const HINT_EDITS = 6;

/** The source path, group key or generator's name that a path stands for, however the user came by it. */
export function findSubject(given: string, cwd: string, config: Config, { table, plan, records }: Survey): string {
  const written = given.replaceAll('\\', '/').replace(/\/+$/, '');
  const places = [locate(cwd, written), resolve(cwd, written)];
  const below = (folder: string) =>
    places.filter((place) => isWithin(folder, place)).map((place) => relativePath(folder, place));

  const made = [...records.assets, ...records.generated];
  const ownerOf = (output: string) =>
    made.find(([, { outputs }]) => outputs.some(([path]) => path === output.normalize()))?.[0];
  const keys = new Set([
    ...table.sources.keys(),
    ...plan.jobs.keys(),
    ...plan.failures.keys(),
    ...records.assets.keys(),
  ]);
  const asKey = (path: string) => [path.normalize().replace(SIDECAR, '')].find((key) => keys.has(key));

  const mounted = config.mounts.flatMap(({ prefix, folder }) => below(folder).map((path) => joinPath(prefix, path)));
  const found = [asKey(written), ...below(config.outputDir).map(ownerOf), ...mounted.map(asKey), ownerOf(written)].find(
    Boolean,
  );
  if (found) return found;
  const hint = didYouMean(mounted[0] ?? written, keys, HINT_EDITS) || '; hidden and ignored files are not sources';
  throw new KilnError(`no source, asset or output has this path${hint}`, { file: given });
}
