import type { AnyPlugin } from '../../plugin/plugin.ts';
import { audio } from './plugin.ts';

export const audioPlugins: AnyPlugin[] = [audio];
