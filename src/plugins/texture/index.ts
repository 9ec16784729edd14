import type { AnyPlugin } from '../../plugin/plugin.ts';
import { texture } from './plugin.ts';

export const texturePlugins: AnyPlugin[] = [texture];
