import type { AnyPlugin } from '../../plugin/plugin.ts';
import { cubemap, textureArray } from './layered.ts';
import { texture } from './plugin.ts';

export const texturePlugins: AnyPlugin[] = [texture, cubemap, textureArray];
