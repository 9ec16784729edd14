import type { AnyPlugin } from '../../plugin/plugin.ts';
import { font } from './plugin.ts';

export const fontPlugins: AnyPlugin[] = [font];
