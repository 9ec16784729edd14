import { once } from '../../base/once.ts';
import { definePlugin } from '../../plugin/plugin.ts';
import { texture } from '../texture/plugin.ts';
import { textureSteps } from '../texture/steps.ts';
import { MODEL_EXTENSIONS } from './extensions.ts';
import { type AnimationSettings, animationSettings, type MeshSettings, meshSettings } from './settings.ts';

const loadCook = once(() => import('./cook.ts'));

export const mesh = definePlugin<MeshSettings>({
  name: 'mesh',
  extensions: MODEL_EXTENSIONS,
  settings: meshSettings,
  presets: {
    web: { compression: 'meshopt' },
    mobile: { compression: 'meshopt' },
    // Desktop engines often lack a meshopt decoder, and the pack is compressed anyway.
    desktop: { deduplicate: true, optimize: true },
  },
  uses: [texture],
  steps: textureSteps,
  costly: ({ compression }) => compression !== 'none',
  outputExtensions: () => ['.glb'],
  inspect: async (asset, context) => (await loadCook()).inspectMesh(asset, context),
  process: async (asset, context) => (await loadCook()).cookMesh(asset, context),
});

export const animation = definePlugin<AnimationSettings>({
  name: 'animation',
  type: 'mesh',
  extensions: MODEL_EXTENSIONS,
  settings: animationSettings,
  presets: { desktop: { reduce_keys: true } },
  uses: [mesh],
  outputExtensions: () => ['.glb'],
  process: async (asset, context) => (await loadCook()).cookClips(asset, context.settings(mesh), context),
});
