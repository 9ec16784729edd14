import { once } from '../../base/once.ts';
import { definePlugin } from '../../plugin/plugin.ts';
import { textureSteps } from '../../plugins/texture/steps.ts';
import {
  animationSettings,
  atlasSettings,
  imageExtension,
  meshSettings,
  sceneSettings,
  textureSettings,
} from './settings.ts';

const GLTF = ['.gltf', '.glb'];
const loadTexture = once(() => import('./cook-texture.ts'));

export const texture = definePlugin({
  name: 'texture',
  extensions: ['.png', '.jpg', '.jpeg', '.tga', '.bmp'],
  settings: textureSettings,
  steps: textureSteps,
  costly: ({ compression }) => compression !== 'none',
  outputExtensions: (_source, settings) => [imageExtension(settings)],
  process: async (asset, context) => (await loadTexture()).cookTexture(asset, context),
});

export const mesh = definePlugin({
  name: 'mesh',
  extensions: [...GLTF, '.obj'],
  settings: meshSettings,
  uses: [texture],
  steps: textureSteps,
  claims: (_source, { enabled }) => enabled,
  outputExtensions: () => ['.fmesh'],
  inspect: async (asset, context): Promise<void> => (await import('./load-mesh.ts')).inspectMesh(asset, context),
  process: async (asset, context): Promise<void> => (await import('./cook-mesh.ts')).cookMesh(asset, context),
});

export const animation = definePlugin({
  name: 'animation',
  extensions: GLTF,
  settings: animationSettings,
  claims: (_source, { enabled }) => enabled,
  outputExtensions: () => ['.fanim'],
  process: async (asset, context) => (await import('./cook-animation.ts')).cookAnimation(asset, context),
});

export const scene = definePlugin({
  name: 'scene',
  extensions: GLTF,
  settings: sceneSettings,
  claims: (_source, { enabled }) => enabled,
  outputExtensions: () => ['.fscene'],
  process: async (asset, context) => (await import('./cook-scene.ts')).cookScene(asset, context),
});

export const atlas = definePlugin({
  name: 'atlas',
  extensions: [],
  settings: atlasSettings,
  enabled: ({ atlas_enabled }) => atlas_enabled,
  finalize: async (manifest, context, settings) =>
    (await import('./cook-atlas.ts')).cookAtlas(manifest, context, settings),
});
