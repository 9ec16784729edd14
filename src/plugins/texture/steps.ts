import { defineStep, type Step } from '../../plugin/step.ts';
import { gpuSteps } from './gpu-steps.ts';
import type { Conversion } from './prepare.ts';

export const convertStep = defineStep({
  name: 'texture.convert',
  run: async (conversion: Conversion) => (await import('./convert.ts')).convert(conversion),
});

/** The steps behind `encodeTexture` and `emitTexture`. */
export const textureSteps: Step<never, unknown>[] = [convertStep, ...gpuSteps];
