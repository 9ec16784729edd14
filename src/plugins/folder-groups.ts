import { globMatcher } from '../base/glob.ts';
import { splitPath } from '../base/paths.ts';
import type { ReadContext } from '../plugin/plugin.ts';

/**
 * Gives each source with one of the extensions to the innermost folder around it that the globs match.
 * Returns sorted members by folder. `onUnmatched` hears of each glob that finds no such source.
 */
export async function groupByFolder(
  globs: string[],
  extensions: string[],
  context: Pick<ReadContext, 'list'>,
  onUnmatched: (glob: string) => void,
): Promise<Map<string, string[]>> {
  const patterns = globs.map((pattern) => pattern.replace(/[\\/]+$/, ''));
  const isGroup = globMatcher(patterns);
  const sources = new Set<string>();
  for (const pattern of patterns.filter((pattern) => !pattern.startsWith('!'))) {
    const listed = await context.list(`${pattern}/**/*`);
    const found = listed.filter((path) => extensions.includes(splitPath(path).extension));
    if (found.length === 0) onUnmatched(pattern);
    for (const path of found) sources.add(path);
  }

  const owners = new Map([['', '']]);
  const ownerOf = (folder: string): string => {
    if (!owners.has(folder)) owners.set(folder, isGroup(folder) ? folder : ownerOf(splitPath(folder).folder));
    return owners.get(folder) as string;
  };
  const groups = new Map<string, string[]>();
  for (const path of [...sources].sort()) {
    const owner = ownerOf(splitPath(path).folder);
    if (!owner) continue;
    if (!groups.has(owner)) groups.set(owner, []);
    groups.get(owner)?.push(path);
  }
  return groups;
}
