import { globMatcher } from '../../base/glob.ts';
import { splitPath } from '../../base/paths.ts';
import { IMAGE_EXTENSIONS } from '../../media/image/formats.ts';
import type { PlanContext } from '../../plugin/plugin.ts';
import type { AtlasSettings } from './plugin.ts';

/** Gives each image to the innermost folder around it that `folders` matches. */
export async function planAtlases({ folders, exclude }: AtlasSettings, context: PlanContext): Promise<void> {
  const patterns = folders.map((pattern) => pattern.replace(/[\\/]+$/, ''));
  const isAtlas = globMatcher(patterns);
  const isExcluded = globMatcher(exclude);
  const images = new Set<string>();
  for (const pattern of patterns.filter((pattern) => !pattern.startsWith('!'))) {
    const listed = await context.list(`${pattern}/**/*`);
    const found = listed.filter((path) => IMAGE_EXTENSIONS.includes(splitPath(path).extension));
    if (found.length === 0) context.warn(`[atlas] folders: "${pattern}" matches no folder with images in it`);
    for (const path of found) if (!isExcluded(path)) images.add(path);
  }

  const owners = new Map([['', '']]);
  const ownerOf = (folder: string): string => {
    if (!owners.has(folder)) owners.set(folder, isAtlas(folder) ? folder : ownerOf(splitPath(folder).folder));
    return owners.get(folder) as string;
  };
  const atlases = new Map<string, string[]>();
  for (const path of [...images].sort()) {
    const owner = ownerOf(splitPath(path).folder);
    if (!owner) continue;
    if (!atlases.has(owner)) atlases.set(owner, []);
    atlases.get(owner)?.push(path);
  }
  for (const [folder, members] of atlases) context.group(folder, members);
}
