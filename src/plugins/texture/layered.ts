import * as v from 'valibot';
import { definePlugin, type Plugin } from '../../plugin/plugin.ts';
import { gpuSteps } from './gpu-steps.ts';
import { texture } from './plugin.ts';

const settings = v.object({ folders: v.optional(v.array(v.string()), []) });

export type LayeredSettings = v.InferOutput<typeof settings>;
export type LayeredShape = 'cube' | 'array';

/** A plugin that makes one texture of the images in a folder. */
function layeredPlugin(name: string, shape: LayeredShape): Plugin<LayeredSettings> {
  return definePlugin({
    name,
    extensions: [],
    settings,
    uses: [texture],
    steps: gpuSteps,
    enabled: ({ folders }) => folders.length > 0,
    plan: async ({ folders }, context) => (await import('./layered-plan.ts')).planLayers(name, folders, context),
    process: async (asset, context) => (await import('./layered-cook.ts')).cookLayers(asset, shape, context),
  });
}

export const cubemap = layeredPlugin('cubemap', 'cube');
export const textureArray = layeredPlugin('texture_array', 'array');
