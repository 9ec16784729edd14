import type { AnyPlugin } from '../../plugin/plugin.ts';
import { shader } from './plugin.ts';

export const shaderPlugins: AnyPlugin[] = [shader];
