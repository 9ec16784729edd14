import type { Image8 } from '../image/image.ts';
import { runBasis } from './basis-module.ts';
import { type AstcFormat, astcIndex, encodedSize, isAstc } from './formats.ts';

export type BasisFormat = 'bc1' | 'bc3' | 'bc7' | 'uastc' | AstcFormat;

export interface BasisOptions {
  format: BasisFormat;
  srgb: boolean;
  /** On the format's own scale, from 0 (the fastest) to 2 for BC7, 4 for UASTC and 10 for ASTC. */
  level: number;
}

const MODE = { uastc: 1, firstAstc: 19 };
const NO_DEBLOCKING = 0;

/** Encodes an image of up to 12 megapixels with Basis Universal. Returns its blocks, row by row. */
export async function encodeBasisBlocks(image: Image8, { format, srgb, level }: BasisOptions): Promise<Uint8Array> {
  const file = await runBasis([image], (encoder, into) => {
    // Only ASTC decodes differently as sRGB. For the others it would only make blue count for less.
    encoder.setSRGBOptions(srgb && isAstc(format));
    if (isAstc(format)) {
      encoder.setFormatMode(MODE.firstAstc + astcIndex(format));
      encoder.setASTCOrXUASTCLDREffortLevel(level);
      encoder.setLDRChannelWeights(1, 1, 1, 1);
      // A GPU does not filter block edges, so the encoder must not count on it.
      encoder.setXUASTCLDRDeblockingMode(NO_DEBLOCKING);
      return encoder.encode(into);
    }
    if (format === 'uastc') {
      encoder.setFormatMode(MODE.uastc);
      encoder.setPackUASTCFlags(level);
      return encoder.encode(into);
    }
    encoder.setDDSFormat(format);
    encoder.setDDSBC7FLevel(level);
    return encoder.encodeToDDS(into);
  });
  // In both .basis and DDS, a lone image's blocks end the file.
  return new Uint8Array(file.subarray(-encodedSize(image, format)));
}
