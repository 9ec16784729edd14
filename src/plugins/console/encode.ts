import * as v from 'valibot';
import { encodeT3x, type T3xOptions } from '../../media/console/t3x.ts';
import { encodeTpl, type TplOptions } from '../../media/console/tpl.ts';
import { bleed } from '../../media/image/alpha.ts';
import { type Image8, isOpaque } from '../../media/image/image.ts';
import { encodeLevels, type Steps } from '../texture/gpu-encode.ts';
import { type GpuSettings, gpuEntries } from '../texture/gpu-settings.ts';

const BLOCK_FORMATS: Record<string, 'bc1' | 'etc1' | undefined> = { cmpr: 'bc1', etc1: 'etc1', etc1a4: 'etc1' };

export type ConsoleEncoding = ({ file: 'tpl' } & TplOptions) | ({ file: 't3x' } & T3xOptions);

/** A TPL or t3x from an image's mips. The calling plugin lists `gpuSteps`, or `textureSteps`, in its `steps`. */
export async function encodeConsoleTexture(
  levels: Image8[],
  encoding: ConsoleEncoding,
  effort: GpuSettings['effort'],
  context: Steps,
): Promise<Uint8Array> {
  const format = BLOCK_FORMATS[encoding.format];
  let blocks: Uint8Array[] = [];
  if (format) {
    // The pixels of a block share its colours, so the black under clear ones would leak out.
    const images = levels.map((level) => [isOpaque(level) ? level : bleed(level)]);
    const settings = v.parse(v.object(gpuEntries), { effort });
    blocks = (await encodeLevels(images, { format, srgb: true, alpha: false }, settings, context)).levels.flat();
  }
  return encoding.file === 'tpl' ? encodeTpl(levels, encoding, blocks) : encodeT3x(levels, encoding, blocks);
}
