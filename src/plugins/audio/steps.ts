import type { Conversion, ConvertedSound } from '../../media/audio/convert.ts';
import { defineStep } from '../../plugin/step.ts';

export const convertStep = defineStep({
  name: 'audio.convert',
  run: async (conversion: Conversion): Promise<ConvertedSound> =>
    (await import('../../media/audio/convert.ts')).convertSounds(conversion),
});
