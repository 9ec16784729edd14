import type { AnyPlugin } from '../../plugin/plugin.ts';
import { atlas } from './plugin.ts';

export const atlasPlugins: AnyPlugin[] = [atlas];
