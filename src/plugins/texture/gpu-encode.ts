import { KilnError } from '../../base/errors.ts';
import {
  type BlockFormat,
  blockOf,
  type EncodedTexture,
  type GpuFormat,
  isAstc,
  isNative,
} from '../../media/gpu/formats.ts';
import { batchStrips } from '../../media/gpu/strips.ts';
import type { Image8 } from '../../media/image/image.ts';
import type { Context } from '../../plugin/plugin.ts';
import type { GpuSettings } from './gpu-settings.ts';
import { basisStep, blocksStep, etc1sStep } from './gpu-steps.ts';

export type Steps = Pick<Context, 'step'>;
export type Encoding = Pick<EncodedTexture, 'format' | 'srgb' | 'alpha'>;

/** Between a tenth of a second and a few seconds of work, depending on the format. */
const BASIS_BATCH_PIXELS = 2 ** 18;
/** About 15 ms of work: less is not worth sending to another thread. */
const FAST_BATCH_PIXELS = 2 ** 21;
const MAX_ETC1S_PIXELS = 12 * 2 ** 20;
const ASTC_LEVELS = { fastest: 0, fast: 1, medium: 3, thorough: 6, exhaustive: 10 };

function basisLevel(format: GpuFormat, { effort, astc_quality }: GpuSettings): number {
  if (isAstc(format)) return ASTC_LEVELS[astc_quality ?? (effort === 'best' ? 'medium' : 'fastest')];
  return effort === 'best' ? 2 : 0;
}

async function encodeInStrips(
  images: Image8[],
  format: BlockFormat,
  batchPixels: number,
  encode: (strips: Image8[]) => Promise<Uint8Array[]>,
): Promise<Uint8Array[]> {
  const batches = batchStrips(images, blockOf(format).height, batchPixels);
  const blocks = (await Promise.all(batches.map((batch) => encode(batch.map(({ image }) => image))))).flat();
  const parts = images.map((): Uint8Array[] => []);
  for (const [index, { source }] of batches.flat().entries()) parts[source].push(blocks[index]);
  return parts.map((strips) => (strips.length === 1 ? strips[0] : Buffer.concat(strips)));
}

/** Encodes every image of a texture, spread over the pool. `levels` has one image per layer or face in each level. */
export async function encodeLevels(
  levels: Image8[][],
  { format, srgb, alpha }: Encoding,
  settings: GpuSettings,
  context: Steps,
): Promise<Pick<EncodedTexture, 'levels' | 'globalData'>> {
  const level = basisLevel(format, settings);
  const images = levels.flat();
  if (format === 'etc1s') {
    const pixels = images.reduce((sum, { width, height }) => sum + width * height, 0);
    if (pixels > MAX_ETC1S_PIXELS) {
      throw new KilnError(
        `ETC1S holds at most ${MAX_ETC1S_PIXELS} pixels, mips and layers included, and this has ${pixels}; ` +
          'set basisu_format = "uastc" or a smaller max_size',
      );
    }
    return context.step(etc1sStep, { levels, srgb, alpha, quality: settings.basisu_quality, level });
  }

  // Basis has no cut-out BC1.
  const blocks =
    format === 'bc1a' || (isNative(format) && settings.effort === 'fast')
      ? await encodeInStrips(images, format, FAST_BATCH_PIXELS, (strips) =>
          context.step(blocksStep, { images: strips, format }),
        )
      : await encodeInStrips(images, format, BASIS_BATCH_PIXELS, (strips) =>
          context.step(basisStep, { images: strips, format, srgb, level }),
        );
  return { levels: levels.map((layers) => blocks.splice(0, layers.length)) };
}
