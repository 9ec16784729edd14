import { once } from '../../base/once.ts';
import { definePlugin } from '../../plugin/plugin.ts';
import { gpuSteps } from '../../plugins/texture/gpu-steps.ts';
import { type OctSettings, octSettings } from './settings.ts';
import { isCookable, RAW_EXTENSIONS, SHADER_SOURCES } from './sources.ts';

const loadCook = once(() => import('./cook.ts'));

export const oct = definePlugin<OctSettings>({
  name: 'oct',
  extensions: ['.oct', ...Object.values(RAW_EXTENSIONS).flat()],
  settings: octSettings,
  steps: gpuSteps,
  claims: (source, settings) => isCookable(source) && (source.extension === '.oct' || settings.import),
  plan: async (settings, context) => (await import('./plan.ts')).planPackage(settings, context),
  inspect: async (asset, context) => (await loadCook()).inspectAsset(asset, context),
  process: async (asset, context) => (await loadCook()).cookAsset(asset, context),
  finalize: async (manifest, context, settings) =>
    (await import('./registry.ts')).emitRegistry(manifest, context, settings),
});

export const spirv = definePlugin({
  name: 'spirv',
  type: 'shader',
  extensions: ['.vert', '.frag', '.comp'],
  claims: ({ folder }) => folder === SHADER_SOURCES,
  process: async (asset, context) => (await import('./shaders.ts')).compileShader(asset, context),
});
