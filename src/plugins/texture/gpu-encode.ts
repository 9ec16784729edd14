import { KilnError } from '../../base/errors.ts';
import type { BasisFormat } from '../../media/gpu/basis-blocks.ts';
import { type BlockFormat, blockOf, type EncodedTexture, type GpuFormat, isAstc } from '../../media/gpu/formats.ts';
import { batchStrips } from '../../media/gpu/strips.ts';
import type { Image8 } from '../../media/image/image.ts';
import type { Context } from '../../plugin/plugin.ts';
import type { GpuSettings } from './gpu-settings.ts';
import { basisStep, blocksStep, etc1sStep } from './gpu-steps.ts';

export type Steps = Pick<Context, 'step'>;
type Encoding = Pick<EncodedTexture, 'format' | 'srgb' | 'alpha'>;

/** Between a few hundredths of a second and a few seconds of work, depending on the format. */
const BASIS_BATCH_PIXELS = 2 ** 18;
const OWN_BATCH_PIXELS = 2 ** 20;
/** Up to 2048×2048 with mips, Kiln's own encoder is done before other threads would have their copies. */
const OWN_PIXELS_IN_JOB = 6 * 2 ** 20;
/** Strips are copied on their way to other threads, so only this many pixels are sent at once. */
const PIXELS_IN_FLIGHT = 2 ** 25;
const MAX_ETC1S_PIXELS = 12 * 2 ** 20;
const ASTC_LEVELS = { fastest: 0, fast: 1, medium: 3, thorough: 6, exhaustive: 10 };

const pixelsIn = (images: Image8[]) => images.reduce((sum, { width, height }) => sum + width * height, 0);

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
  const waiting = batchStrips(images, blockOf(format).height, batchPixels);
  const parts = images.map((): Uint8Array[] => []);
  while (waiting.length > 0) {
    const batches = waiting.splice(0, PIXELS_IN_FLIGHT / batchPixels);
    const blocks = (await Promise.all(batches.map((batch) => encode(batch.map(({ image }) => image))))).flat();
    for (const [index, { source }] of batches.flat().entries()) parts[source].push(blocks[index]);
  }
  return parts.map((strips) => (strips.length === 1 ? strips[0] : Buffer.concat(strips)));
}

async function encodeImages(
  images: Image8[],
  format: BlockFormat,
  srgb: boolean,
  settings: GpuSettings,
  context: Steps,
): Promise<Uint8Array[]> {
  const withBasis = (format: BasisFormat) => {
    const options = { format, srgb, level: basisLevel(format, settings) };
    return encodeInStrips(images, format, BASIS_BATCH_PIXELS, (strips) =>
      context.step(basisStep, { ...options, images: strips }),
    );
  };
  if (format === 'uastc' || isAstc(format)) return withBasis(format);
  // In the other formats Basis is no more accurate than Kiln's own encoder, or has no encoder.
  if (settings.effort === 'best' && (format === 'bc1' || format === 'bc3' || format === 'bc7'))
    return withBasis(format);
  if (pixelsIn(images) <= OWN_PIXELS_IN_JOB) return blocksStep.run({ images, format });
  return encodeInStrips(images, format, OWN_BATCH_PIXELS, (strips) =>
    context.step(blocksStep, { images: strips, format }),
  );
}

/** Encodes every image of a texture, spread over the pool. `levels` has one image per layer or face in each level. */
export async function encodeLevels(
  levels: Image8[][],
  { format, srgb, alpha }: Encoding,
  settings: GpuSettings,
  context: Steps,
): Promise<Pick<EncodedTexture, 'levels' | 'globalData'>> {
  if (format === 'rgba8') return { levels: levels.map((layers) => layers.map(({ data }) => data)) };
  if (format !== 'etc1s') {
    const blocks = await encodeImages(levels.flat(), format, srgb, settings, context);
    return { levels: levels.map((layers) => blocks.splice(0, layers.length)) };
  }
  const pixels = pixelsIn(levels.flat());
  if (pixels > MAX_ETC1S_PIXELS) {
    throw new KilnError(
      `ETC1S holds at most ${MAX_ETC1S_PIXELS} pixels, mips and layers included, and this has ${pixels}; ` +
        'set basisu_format = "uastc" or a smaller max_size',
    );
  }
  const level = basisLevel(format, settings);
  return context.step(etc1sStep, { levels, srgb, alpha, quality: settings.basisu_quality, level });
}
