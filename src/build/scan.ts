import { type Dirent, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { codeOf, type Diagnostic, KilnError, messageOf } from '../base/errors.ts';
import { isMissing } from '../base/files.ts';
import { atAnyDepth, globMatcher } from '../base/glob.ts';
import { sha256 } from '../base/hash.ts';
import { isWithin, joinPath, relativePath } from '../base/paths.ts';
import type { Config } from '../config/config.ts';
import { marksOutputFolder } from '../plugin/manifest.ts';
import { currentRow, type Row } from './file-index.ts';

export interface Scan {
  /** By source path, `.import.toml` files included. */
  rows: Map<string, Row>;
  /** The absolute path of each. */
  files: Map<string, string>;
  /** Each folder that was read, and all the names in it, joined by slashes. */
  folders: [folder: string, names: string][];
  /** Files and folders that could not be taken in. */
  errors: Diagnostic[];
  hasLinks: boolean;
}

/** Dotfiles, and what operating systems and editors leave lying around. */
const LITTER =
  /^(\.|~\$|#.*#$|(thumbs|ehthumbs)\.db$|desktop\.ini$|icon\r$|__macosx$|__pycache__$)|(~|\.(sw[a-p](?<!swf|swc)|tmp|temp|bak|orig|blend\d+|crdownload|part)|___jb_(tmp|old)___)$/i;

/** Once `!` can take a file back, folders are entered even if they are ignored, and each file is judged alone. */
function ignoreMatcher(patterns: string[]): (path: string, isFolder: boolean) => boolean {
  const ignored = patterns.filter((pattern) => pattern && !pattern.startsWith('!')).map(atAnyDepth);
  const spared = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => atAnyDepth(pattern.slice(1)));
  if (spared.length === 0) return globMatcher(ignored);
  const [isIgnored, isSpared] = [ignored, spared].map((list) =>
    globMatcher(list.flatMap((pattern) => [pattern, pattern.replace(/[\\/]?$/, '/**')])),
  );
  return (path, isFolder) => !isFolder && isIgnored(path) && !isSpared(path);
}

/** Paths that a build or package writes, or that are part of the project rather than of its assets. */
function ownPaths({ root, file, outputDir, baseOutputDir, cacheDir }: Config, projectFiles: string[]) {
  return new Set([
    outputDir,
    baseOutputDir,
    cacheDir,
    file,
    join(root, 'dist'),
    join(root, 'node_modules'),
    ...projectFiles,
  ]);
}

/** Two scans with the same identity find the same sources in the same folders. */
export function scanIdentity(config: Config, projectFiles: string[]): string {
  return sha256(JSON.stringify([config.root, config.mounts, config.ignore, [...ownPaths(config, projectFiles)]]));
}

/** Finds every source and its hash. `known` spares reading the files that have not changed. */
export function scan(
  config: Config,
  projectFiles: string[],
  known: ReadonlyMap<string, Row>,
  onNew?: (size: number) => void,
): Scan {
  const result: Scan = { rows: new Map(), files: new Map(), folders: [], errors: [], hasLinks: false };
  const isIgnored = ignoreMatcher(config.ignore);
  const own = ownPaths(config, projectFiles);
  // The outputs of other profiles and targets, and of earlier configs, may then lie among the sources too.
  const buildsAmongSources = config.mounts.some(({ folder }) =>
    [config.root, config.baseOutputDir].some((path) => isWithin(folder, path)),
  );
  const isMount = (folder: string) => config.mounts.some((mount) => mount.folder === folder);

  function addFile(file: string, path: string): void {
    const other = result.files.get(path);
    if (other !== undefined) {
      const names = [other, file].map((name) => `"${relativePath(config.root, name)}"`).sort();
      throw new KilnError(`${names.join(' and ')} have the same source path; rename one`);
    }
    const before = known.get(path);
    const row = currentRow(file, before);
    if (!before) onNew?.(row[1]);
    result.rows.set(path, row);
    result.files.set(path, file);
  }

  function followLink(link: string, path: string, ancestors: string[]): void {
    result.hasLinks = true;
    let target: string;
    try {
      target = realpathSync.native(link);
    } catch (cause) {
      throw new KilnError(codeOf(cause) === 'ELOOP' ? 'the link leads in a loop' : 'the link leads nowhere', { cause });
    }
    if (!config.mounts.some(({ folder }) => isWithin(folder, target)) || isWithin(config.outputDir, target)) {
      throw new KilnError('the link leads out of the source folders; mount its folder in source_dir instead');
    }
    if (!statSync(target).isDirectory()) addFile(target, path);
    else if (ancestors.some((folder) => isWithin(target, folder))) throw new KilnError('the link leads in a loop');
    else walk(target, path, ancestors);
  }

  function visit(entry: Dirent, file: string, path: string, ancestors: string[]): void {
    if (/[\\\p{Cc}\uFFFD]/u.test(entry.name)) {
      throw new KilnError('the name has a backslash, a control character or bytes that are not UTF-8; rename it');
    }
    if (entry.isFile()) addFile(file, path);
    else if (entry.isSymbolicLink()) followLink(file, path, ancestors);
    else if (!entry.isDirectory()) throw new KilnError('this is not a regular file');
    else if (!isMount(file)) walk(file, path, ancestors);
  }

  function walk(folder: string, prefix: string, parents: string[]): void {
    const ancestors = [...parents, folder];
    const entries = readdirSync(folder, { withFileTypes: true });
    result.folders.push([folder, entries.map(({ name }) => name).join('/')]);
    if (buildsAmongSources && parents.length > 0 && entries.some(({ name }) => marksOutputFolder(name))) return;
    for (const entry of entries) {
      const file = folder + sep + entry.name;
      // One spelling of accented names, whichever system saved them.
      const path = joinPath(prefix, entry.name.normalize());
      if (LITTER.test(entry.name) || isIgnored(path, entry.isDirectory()) || own.has(file)) continue;
      try {
        visit(entry, file, path, ancestors);
      } catch (error) {
        if (!isMissing(error)) result.errors.push({ severity: 'error', file: path, message: messageOf(error) });
      }
    }
  }

  for (const { folder, prefix } of config.mounts) walk(folder, prefix, []);
  return result;
}

/** The same scan after edits to files that it already has. Undefined if anything else may have happened. */
export function rescan(previous: Scan, changed: string[], { mounts }: Config): Scan | undefined {
  if (previous.hasLinks || previous.errors.length > 0) return undefined;
  const rows = new Map(previous.rows);
  for (const file of changed) {
    const [mount, another] = mounts.filter(({ folder }) => isWithin(folder, file));
    if (!mount || another) return undefined;
    const path = joinPath(mount.prefix, relativePath(mount.folder, file).normalize());
    try {
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (stats?.isFile() && previous.files.get(path) === file) rows.set(path, currentRow(file, undefined, stats));
      else if (stats ? !LITTER.test(path.slice(path.lastIndexOf('/') + 1)) : wasScanned(previous, path))
        return undefined;
    } catch {
      return undefined;
    }
  }
  return { ...previous, rows };
}

function wasScanned({ files }: Scan, path: string): boolean {
  return path === '' || files.has(path) || [...files.keys()].some((known) => known.startsWith(`${path}/`));
}
