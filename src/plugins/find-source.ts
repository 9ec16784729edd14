import type { ReadContext } from '../plugin/plugin.ts';

/** The source at a path that a file gave. Letter case counts for as little as it did on its author's Windows or Mac. */
export async function findSource(
  path: string,
  context: Pick<ReadContext, 'exists' | 'list'>,
): Promise<string | undefined> {
  if (context.exists(path)) return path;
  const anyCase = path.replace(/[^/]/g, (character) =>
    /[a-z]/i.test(character) ? `[${character.toLowerCase()}${character.toUpperCase()}]` : '?',
  );
  return (await context.list(anyCase)).find((found) => found.toLowerCase() === path.toLowerCase());
}
