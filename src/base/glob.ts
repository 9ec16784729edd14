import picomatch from 'picomatch';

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
  const matches = picomatch([...globs, ...literal], { dot: true, nocase: true, noextglob: true, windows: false });
  return (path) => matches(path);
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
