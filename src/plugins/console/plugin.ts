import * as v from 'valibot';
import { FILTERS, GX_FORMATS, PICA_FORMATS, WRAP_MODES } from '../../media/console/formats.ts';
import { IMAGE_EXTENSIONS } from '../../media/image/formats.ts';
import { definePlugin } from '../../plugin/plugin.ts';
import { texture } from '../texture/plugin.ts';
import { textureSteps } from '../texture/steps.ts';

const settings = v.object({
  texture_format: v.optional(v.picklist(['none', 'tpl', 't3x']), 'none'),
  /** One key for each kind of file, so that one rule can serve all three consoles. */
  tpl_format: v.optional(v.picklist(['lossless', 'compressed', ...GX_FORMATS]), 'lossless'),
  t3x_format: v.optional(v.picklist(['lossless', 'compressed', ...PICA_FORMATS]), 'lossless'),
  wrap: v.optional(v.picklist(WRAP_MODES), 'clamp'),
  sampling: v.optional(v.picklist(FILTERS), 'linear'),
});

export type ConsoleSettings = v.InferOutput<typeof settings>;

/** Takes images over from the texture plugin, whose size, mip and alpha settings still apply. */
export const consoleTexture = definePlugin<ConsoleSettings>({
  name: 'console',
  type: 'texture',
  extensions: IMAGE_EXTENSIONS,
  settings,
  uses: [texture],
  steps: textureSteps,
  exclusive: true,
  claims: (_, { texture_format }) => texture_format !== 'none',
  outputExtensions: (_, { texture_format }) => [`.${texture_format}`],
  process: async (asset, context) => (await import('./cook.ts')).cookImage(asset, context),
});
