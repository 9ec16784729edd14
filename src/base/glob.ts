import { createRequire } from 'node:module';
import { once } from './once.ts';

/** An idle build matches nothing, so it neither loads this nor compiles a pattern. */
const loadPicomatch = once((): typeof import('picomatch') => createRequire(import.meta.url)('picomatch'));

export type Matcher = (path: string) => boolean;

/** Game folders have names such as `Base pack (360 assets)` and `Tiles [16-32]`, so those match themselves. */
function compile(patterns: string[]): Matcher {
  const globs = patterns.map((pattern) =>
    pattern
      .normalize()
      .replaceAll('\\', '/')
      .replace(/^\.?\//, '')
      .replace(/\/$/, '/**')
      .replace(/[()|+]/g, '\\$&'),
  );
  const literal = globs.filter((glob) => glob.includes('[')).map((glob) => glob.replace(/[[\]]/g, '\\$&'));
  const options = { dot: true, nocase: true, noextglob: true, windows: false };
  const matcher = once(() => loadPicomatch()([...globs, ...literal], options));
  return (path) => matcher()(path);
}

/** As in `.gitignore`, a pattern with no slash in it matches at any depth. */
export const atAnyDepth = (pattern: string): string => pattern.replace(/^(!?)([^\\/]+[\\/]?)$/, '$1**/$2');

/**
 * Matches `/`-separated paths from their root, in any letter case: `*`, `**`, `?`, `[a-z]` and `{a,b}`.
 * A leading `!` excludes.
 */
export function globMatcher(patterns: string | readonly string[]): Matcher {
  const list = [patterns].flat().filter((pattern) => pattern !== '');
  if (list.length === 0) return () => false;
  const wanted = list.filter((pattern) => !pattern.startsWith('!'));
  const unwanted = list.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const isWanted = wanted.length > 0 ? compile(wanted) : () => true;
  if (unwanted.length === 0) return isWanted;
  const isUnwanted = compile(unwanted);
  return (path) => isWanted(path) && !isUnwanted(path);
}
