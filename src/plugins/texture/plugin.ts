import { once } from '../../base/once.ts';
import { splitPath } from '../../base/paths.ts';
import { IMAGE_EXTENSIONS } from '../../media/image/formats.ts';
import { definePlugin } from '../../plugin/plugin.ts';
import { possibleExtensions } from './choose-format.ts';
import { type TextureSettings, textureSettings } from './settings.ts';
import { textureSteps } from './steps.ts';

const loadCook = once(() => import('./cook.ts'));

export const texture = definePlugin<TextureSettings>({
  name: 'texture',
  extensions: IMAGE_EXTENSIONS,
  settings: textureSettings,
  presets: {
    web: { output_format: 'webp', quality: 85, spare: true },
    desktop: { compression: 'bc7', generate_mipmaps: true, spare: true },
    mobile: { compression: 'astc', generate_mipmaps: true, spare: true },
    dev: { effort: 'fast' },
  },
  steps: textureSteps,
  costly: ({ compression, output_format }) =>
    ['webp', 'avif', 'jpg'].includes(output_format) || [compression].flat().some((name) => name !== 'none'),
  outputExtensions: ({ extension }, settings) => possibleExtensions(extension, settings),
  async process(asset, context) {
    const { emitTexture } = await loadCook();
    const { meta } = await emitTexture(asset.stem, asset, asset.settings, context, { origin: splitPath(asset.path) });
    context.describe(meta);
  },
});
