import type { BasisOptions } from '../../media/gpu/basis-blocks.ts';
import type { Etc1sInput } from '../../media/gpu/basis-etc1s.ts';
import type { NativeFormat } from '../../media/gpu/formats.ts';
import type { Image8 } from '../../media/image/image.ts';
import { defineStep } from '../../plugin/step.ts';

export const blocksStep = defineStep({
  name: 'gpu.blocks',
  // Encoding a strip again takes about as long as hashing and storing it.
  cache: 'none',
  async run({ images, format }: { images: Image8[]; format: NativeFormat }) {
    const { encodeBlocks } = await import('../../media/gpu/blocks.ts');
    return images.map((image) => encodeBlocks(image, format));
  },
});

export const basisStep = defineStep({
  name: 'gpu.basis',
  async run({ images, ...options }: BasisOptions & { images: Image8[] }) {
    const { encodeBasisBlocks } = await import('../../media/gpu/basis-blocks.ts');
    return Promise.all(images.map((image) => encodeBasisBlocks(image, options)));
  },
});

export const etc1sStep = defineStep({
  name: 'gpu.etc1s',
  run: async (input: Etc1sInput) => (await import('../../media/gpu/basis-etc1s.ts')).encodeEtc1s(input),
});

/** For the `steps` of every plugin that calls `compressTexture`. */
export const gpuSteps = [blocksStep, basisStep, etc1sStep];
