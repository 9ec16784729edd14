import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { hashFile } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { joinPath, splitPath } from '../base/paths.ts';
import { compareText } from '../base/text.ts';
import type { Content, Files } from './target.ts';

const NAME_HASH_LENGTH = 10;

export function isOnDisk(content: Content): content is Extract<Content, { file: string }> {
  return typeof content === 'object' && 'file' in content;
}

export function readContent(content: Content): Buffer {
  if (isOnDisk(content)) return readFileSync(content.file);
  if (typeof content === 'string') return Buffer.from(content);
  return Buffer.from(content.buffer, content.byteOffset, content.byteLength);
}

export function hashContent(content: Content): string {
  return isOnDisk(content) ? hashFile(content.file).hash : sha256(content);
}

/** The same files, moved into `folder`. */
export function under(folder: string, files: Files): Files {
  return new Map([...files].map(([path, content]) => [joinPath(folder, path), content]));
}

/** All of the files. Two different ones at one path are an error. */
export function merge(...sets: Files[]): Files {
  const merged = new Map<string, Content>();
  for (const [path, content] of sets.flatMap((files) => [...files])) {
    const earlier = merged.get(path);
    if (earlier !== undefined && hashContent(earlier) !== hashContent(content)) {
      throw new KilnError('two different files would get this path in the package', { file: path });
    }
    merged.set(path, content);
  }
  return merged;
}

/** Puts a hash of the content before the extension, so that browsers may cache the file for ever. */
export function hashedName(name: string, content: Content): string {
  const { stem, extension } = splitPath(name);
  return `${stem.replace(/[^\w.-]+/g, '_')}-${hashContent(content).slice(0, NAME_HASH_LENGTH)}${extension}`;
}

export function without(files: Files, isDropped: (path: string) => boolean): Files {
  return new Map([...files].filter(([path]) => !isDropped(path)));
}

/**
 * The files below a folder, sorted, without dotfiles. Links are followed, but never into a folder above them.
 * `skip` gets each file's and folder's relative and absolute path.
 */
export function filesBelow(
  folder: string,
  skip: (path: string, file: string) => boolean = () => false,
): Map<string, { file: string }> {
  const found = new Map<string, { file: string }>();
  const byName = (a: Dirent, b: Dirent) => compareText(a.name, b.name);
  const visit = (directory: string, prefix: string, ancestors: string[]): void => {
    const real = realpathSync(directory);
    if (ancestors.includes(real)) return;
    for (const entry of readdirSync(directory, { withFileTypes: true }).sort(byName)) {
      const path = joinPath(prefix, entry.name.normalize());
      const file = join(directory, entry.name);
      if (entry.name.startsWith('.') || skip(path, file)) continue;
      const kind = entry.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : entry;
      if (kind?.isDirectory()) visit(file, path, [...ancestors, real]);
      else if (kind?.isFile()) found.set(path, { file });
    }
  };
  visit(folder, '', []);
  return found;
}

export function pathsOf(files: ReadonlyMap<string, { file: string }>): string[] {
  return [...files.values()].map(({ file }) => file);
}
