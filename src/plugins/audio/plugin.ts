import { definePlugin } from '../../plugin/plugin.ts';
import { type AudioSettings, audioSettings, changesSamples, SOUND_EXTENSIONS, wantedFormats } from './settings.ts';
import { convertStep } from './steps.ts';

export const audio = definePlugin<AudioSettings>({
  name: 'audio',
  extensions: SOUND_EXTENSIONS,
  settings: audioSettings,
  presets: {
    web: { output_format: ['ogg', 'mp3'], quality: 4 },
    desktop: { output_format: 'ogg', quality: 6 },
    mobile: { output_format: 'ogg', quality: 3 },
  },
  steps: [convertStep],
  outputExtensions: ({ extension }, settings) =>
    wantedFormats(settings).map((format) => {
      if (format !== 'keep') return `.${format}`;
      return extension === '.flac' && changesSamples(settings) ? '.wav' : extension;
    }),
  costly: (settings) =>
    changesSamples(settings) || wantedFormats(settings).some((format) => format !== 'keep' && format !== 'wav'),
  enabled: ({ sprites }) => sprites.length > 0,
  async plan(settings, context) {
    await (await import('./sprite.ts')).planSprites(settings, context);
  },
  async process(asset, context) {
    if (asset.members.length > 0) await (await import('./sprite.ts')).cookSprite(asset, context);
    else await (await import('./cook.ts')).cookSound(asset, context);
  },
});
