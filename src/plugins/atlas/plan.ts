import { globMatcher } from '../../base/glob.ts';
import { IMAGE_EXTENSIONS } from '../../media/image/formats.ts';
import type { PlanContext } from '../../plugin/plugin.ts';
import { groupByFolder } from '../folder-groups.ts';
import type { AtlasSettings } from './plugin.ts';

export async function planAtlases({ folders, exclude }: AtlasSettings, context: PlanContext): Promise<void> {
  const isExcluded = globMatcher(exclude);
  const atlases = await groupByFolder(folders, IMAGE_EXTENSIONS, context, (pattern) =>
    context.warn(`folders: "${pattern}" matches no folder with images in it`),
  );
  for (const [folder, images] of atlases) {
    const members = images.filter((path) => !isExcluded(path));
    if (members.length > 0) context.group(folder, members);
  }
}
