import { definePlugin } from '../../plugin/plugin.ts';
import { texture } from '../texture/plugin.ts';
import { textureSteps } from '../texture/steps.ts';
import { type FontSettings, fontSettings } from './settings.ts';
import { glyphStep, webFontStep } from './steps.ts';

export const font = definePlugin<FontSettings>({
  name: 'font',
  extensions: ['.ttf', '.otf', '.woff', '.woff2'],
  settings: fontSettings,
  // An atlas would lose every character outside its charset, so no preset makes one.
  presets: { web: { output_format: 'woff2' }, desktop: { output_format: 'keep' }, mobile: { output_format: 'keep' } },
  uses: [texture],
  steps: [glyphStep, webFontStep, ...textureSteps],
  outputExtensions({ extension }, { output_format, bmfont }) {
    if (output_format === 'keep') return [extension];
    if (output_format === 'woff2') return ['.woff2'];
    return ['.json', '.png', '.webp', ...(bmfont === 'none' ? [] : ['.fnt'])];
  },
  costly: ({ output_format }) => output_format !== 'keep',
  async process(asset, context) {
    const format = asset.settings.output_format;
    if (format === 'keep') {
      context.describe({ format: (await import('../../media/font/font-file.ts')).probeFont(asset.bytes) });
      context.emit(asset.name, asset.bytes);
    } else if (format === 'woff2') await (await import('./cook-web-font.ts')).cookWebFont(asset, context);
    else await (await import('./cook-atlas.ts')).cookAtlas(asset, format, context);
  },
});
