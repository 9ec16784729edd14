import type { AnyPlugin } from '../../plugin/plugin.ts';
import { animation, mesh } from './plugin.ts';

/** `animation` comes first, because `mesh` writes the clips that it leaves in the model. */
export const meshPlugins: AnyPlugin[] = [animation, mesh];
