import type { AnyPlugin } from '../../plugin/plugin.ts';

export const shaderPlugins: AnyPlugin[] = [];
