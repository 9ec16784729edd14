import type { AnyPlugin } from '../../plugin/plugin.ts';

export const audioPlugins: AnyPlugin[] = [];
