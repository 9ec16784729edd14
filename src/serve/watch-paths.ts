import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { codeOf, KilnError } from '../base/errors.ts';
import { isWithin, relativePath } from '../base/paths.ts';

export interface Watched {
  /** The folders between this one and each path below are watched too, so a path may vanish and come back. */
  root: string;
  /** Folders to watch with all that is in them, but for dotfiles and `skipped`. */
  trees: string[];
  files: string[];
  skipped: string[];
}

export interface PathListener {
  /** A file or folder changed, came or went. It may be a mere neighbour of a watched one. */
  onPath(path: string): void;
  onError(error: KilnError): void;
}

/** These systems watch a tree with one handle, and on Windows a handle on each folder would block renames. */
const NATIVE_TREES = process.platform === 'darwin' || process.platform === 'win32';

const isAtOrBelow = (folder: string, path: string) => path === folder || path.startsWith(folder + sep);

function isFolder(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** The folders above the watched paths, up to where each meets the root's own line. Outer ones come first. */
function ancestorsOf({ root, trees, files }: Watched): string[] {
  const folders = new Set<string>();
  for (const path of [...trees, ...files]) {
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder);
      if (isWithin(folder, root)) break;
    }
  }
  return [...folders].sort();
}

/** Reports changes as the system does, with no delay. Returns the function that stops it. */
export function watchPaths(watched: Watched, { onPath, onError }: PathListener): () => void {
  const { trees, skipped } = watched;
  const ancestors = ancestorsOf(watched);
  const watchers = new Map<string, FSWatcher>();

  const isInTree = (path: string) =>
    trees.some(
      (tree) =>
        isAtOrBelow(tree, path) &&
        !/(^|\/)(\.|node_modules(\/|$))/.test(path.slice(tree.length).replaceAll(sep, '/')) &&
        !skipped.some((folder) => isAtOrBelow(folder, path) && !isAtOrBelow(folder, tree)),
    );

  function notice(kind: string, path: string): void {
    const folder = isFolder(path);
    if (folder && kind === 'change') return;
    if (kind === 'rename' && (folder || watchers.has(path))) {
      // A watcher stays with a folder that is moved or deleted, not with its name.
      forget(path);
      addAll(path);
      if (folder && !NATIVE_TREES && isInTree(path)) add(path, true);
    }
    onPath(path);
  }

  function add(folder: string, deep: boolean): void {
    if (watchers.has(folder)) return;
    try {
      const watcher = watch(folder, { recursive: deep && NATIVE_TREES }, (kind, name) =>
        name ? notice(kind, join(folder, name)) : onPath(folder),
      );
      watchers.set(
        folder,
        watcher.on('error', () => notice('rename', folder)),
      );
      if (!deep || NATIVE_TREES) return;
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory() && isInTree(join(folder, entry.name))) add(join(folder, entry.name), true);
      }
    } catch (cause) {
      // A folder that is missing or unreadable is the build's to report.
      if (codeOf(cause) !== 'ENOSPC' && codeOf(cause) !== 'EMFILE') return;
      const limit = process.platform === 'linux' ? ' (fs.inotify.max_user_watches and max_user_instances)' : '';
      const message = `changes here will be missed: the system allows no more watches; raise its limit${limit}`;
      onError(new KilnError(message, { file: relativePath(watched.root, folder), cause }));
    }
  }

  function addAll(below?: string): void {
    const isWanted = (folder: string) => below === undefined || isAtOrBelow(below, folder);
    for (const tree of trees.filter(isWanted)) add(tree, true);
    for (const folder of ancestors.filter(isWanted)) if (!isInTree(folder)) add(folder, false);
  }

  function forget(below?: string): void {
    for (const [folder, watcher] of watchers) {
      if (below !== undefined && !isAtOrBelow(below, folder)) continue;
      watcher.close();
      watchers.delete(folder);
    }
  }

  addAll();
  return () => forget();
}
