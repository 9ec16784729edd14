import type { AnyPlugin } from '../../plugin/plugin.ts';
import { data } from './plugin.ts';

export const dataPlugins: AnyPlugin[] = [data];
