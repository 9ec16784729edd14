import { once } from '../../base/once.ts';
import { definePlugin } from '../../plugin/plugin.ts';
import { glyphStep } from '../../plugins/font/steps.ts';
import { textureSteps } from '../../plugins/texture/steps.ts';
import { ENGINE_MOUNT, NOT_SOURCES, TEXTURE_EXTENSIONS } from './names.ts';
import {
  type FbfontSettings,
  type FbmeshSettings,
  fbfontSettings,
  fbmeshSettings,
  type ImageSettings,
  imageSettings,
  type SharedAtlasSettings,
  sharedAtlasSettings,
} from './settings.ts';

const loadImage = once(() => import('./cook-image.ts'));
const loadModel = once(() => import('./cook-model.ts'));

export const image = definePlugin<ImageSettings>({
  name: 'texture',
  extensions: TEXTURE_EXTENSIONS,
  settings: imageSettings,
  steps: textureSteps,
  process: async (asset, context) => (await loadImage()).cookImage(asset, context),
});

export const sharedAtlas = definePlugin<SharedAtlasSettings>({
  name: 'atlas',
  extensions: [],
  settings: sharedAtlasSettings,
  presets: { dev: { enabled: false } },
  enabled: ({ enabled }) => enabled,
  finalize: async (manifest, context, settings) => (await import('./atlas.ts')).emitAtlas(manifest, context, settings),
});

export const fbfont = definePlugin<FbfontSettings>({
  name: 'font',
  extensions: ['.ttf', '.otf'],
  settings: fbfontSettings,
  presets: { dev: { keep_source: true } },
  steps: [glyphStep],
  // The engine draws its own fonts as it starts.
  claims: ({ folder }) => folder.split('/')[0] !== ENGINE_MOUNT,
  outputExtensions: () => ['.fbfont'],
  process: async (asset, context) => (await import('./fbfont.ts')).cookFont(asset, context),
});

export const fbmesh = definePlugin<FbmeshSettings>({
  name: 'mesh',
  extensions: ['.gltf', '.glb'],
  settings: fbmeshSettings,
  presets: { dev: { bake: false } },
  uses: [image],
  steps: textureSteps,
  claims: (_, { bake }) => bake,
  outputExtensions: () => ['.fbmesh'],
  inspect: async (asset, context) => (await loadModel()).inspectParts(asset, context),
  process: async (asset, context) => (await loadModel()).cookModel(asset, context.settings(image), context),
});

export const manifests = definePlugin({
  name: 'manifests',
  extensions: [],
  // A project's own `ignore` replaces the engine's, and these must stay out even then.
  async plan(_, context) {
    for (const path of await context.list(NOT_SOURCES)) context.consume(path);
  },
  finalize: async (manifest, context) => (await import('./manifests.ts')).emitManifests(manifest, context),
});
