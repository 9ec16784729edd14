import { globMatcher } from '../../base/glob.ts';
import { splitPath } from '../../base/paths.ts';
import { IMAGE_EXTENSIONS } from '../../media/image/formats.ts';
import type { PlanContext } from '../../plugin/plugin.ts';

/** Groups the images that lie directly in each folder that `folders` matches. */
export async function planLayers(table: string, folders: string[], context: PlanContext): Promise<void> {
  const patterns = folders.map((pattern) => pattern.replace(/[\\/]+$/, ''));
  const isWanted = globMatcher(patterns);
  const groups = new Map<string, Set<string>>();
  for (const pattern of patterns.filter((pattern) => !pattern.startsWith('!'))) {
    const images = (await context.list(`${pattern}/*`)).filter((path) =>
      IMAGE_EXTENSIONS.includes(splitPath(path).extension),
    );
    if (images.length === 0) context.warn(`[${table}] folders: "${pattern}" matches no folder with images in it`);
    for (const path of images) {
      const { folder } = splitPath(path);
      if (isWanted(folder)) groups.getOrInsert(folder, new Set()).add(path);
    }
  }
  for (const [folder, members] of groups) context.group(folder, [...members]);
}
