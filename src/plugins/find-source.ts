import type { ReadContext } from '../plugin/plugin.ts';

/** The source at a path that a file gave. Letter case counts for as little as it did on its author's Windows or Mac. */
export async function findSource(
  path: string,
  context: Pick<ReadContext, 'exists' | 'list'>,
): Promise<string | undefined> {
  if (context.exists(path)) return path;
  // Globs ignore letter case, and `?` stands in for whatever might be glob syntax.
  const glob = path.replace(/[^\w/]/g, '?');
  return (await context.list(glob)).find((found) => found.toLowerCase() === path.toLowerCase());
}
