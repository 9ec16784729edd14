import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies below it. Both are absolute paths on this machine. */
export function isWithin(folder: string, path: string): boolean {
  const step = relative(folder, path);
  return step !== '..' && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}

/** `path` relative to `folder`, with `/` separators. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** Whether a `/`-separated path stays below the folder it is joined to, on every system. */
export function isSafePath(path: string): boolean {
  return !/(^|\/)\.{0,2}(\/|$)|[\\\0]|^[a-zA-Z]:/.test(path);
}

export interface PathParts {
  /** Without a trailing slash; empty at the root. */
  folder: string;
  name: string;
  stem: string;
  /** Lower case, with its dot; empty if there is none. */
  extension: string;
}

/** Of a `/`-separated path. Empty at the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Splits a `/`-separated path: `ui/a.b.PNG` gives `ui`, `a.b.PNG`, `a.b` and `.png`. */
export function splitPath(path: string): PathParts {
  const slash = path.lastIndexOf('/');
  const name = path.slice(slash + 1);
  const dot = name.lastIndexOf('.');
  return {
    folder: slash < 0 ? '' : path.slice(0, slash),
    name,
    stem: dot > 0 ? name.slice(0, dot) : name,
    extension: dot > 0 ? name.slice(dot).toLowerCase() : '',
  };
}

export function joinPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}
