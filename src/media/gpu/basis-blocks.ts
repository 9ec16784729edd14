import type { Image8 } from '../image/image.ts';
import { readBasisFile, runBasis } from './basis-module.ts';
import { astcIndex, type BlockFormat, encodedSize, isAstc } from './formats.ts';

export interface BasisOptions {
  /** Basis has no cut-out BC1. */
  format: Exclude<BlockFormat, 'bc1a'>;
  srgb: boolean;
  /** On the format's own scale, from 0 (the fastest) to 2 for BC7, 4 for UASTC and ETC, and 10 for ASTC. */
  level: number;
}

const MODE = { uastc: 1, firstAstc: 19 };
const TRANSCODE_TO = { etc1: 0, etc2: 1 };
const NO_DEBLOCKING = 0;

/** Encodes an image of up to 12 megapixels with Basis Universal. Returns its blocks, row by row. */
export async function encodeBasisBlocks(image: Image8, { format, srgb, level }: BasisOptions): Promise<Uint8Array> {
  const size = encodedSize(image, format);
  if (format.startsWith('bc')) {
    const dds = await runBasis([image], (encoder, into) => {
      encoder.setSRGBOptions(false);
      encoder.setDDSFormat(format);
      encoder.setDDSBC7FLevel(level);
      return encoder.encodeToDDS(into);
    });
    return dds.slice(-size);
  }

  const bytes = await runBasis([image], (encoder, into) => {
    encoder.setSRGBOptions(srgb);
    if (isAstc(format)) {
      encoder.setFormatMode(MODE.firstAstc + astcIndex(format));
      encoder.setASTCOrXUASTCLDREffortLevel(level);
      // A GPU does not filter block edges, so the encoder must not count on it.
      encoder.setXUASTCLDRDeblockingMode(NO_DEBLOCKING);
    } else {
      encoder.setFormatMode(MODE.uastc);
      encoder.setPackUASTCFlags(level);
    }
    return encoder.encode(into);
  });
  if (format !== 'etc1' && format !== 'etc2') return bytes.slice(-size);

  // Basis reaches ETC by way of UASTC, whose blocks carry hints for it.
  return readBasisFile(bytes, (file) => {
    const blocks = new Uint8Array(size);
    if (file.startTranscoding() && file.transcodeImage(blocks, 0, 0, TRANSCODE_TO[format], 0, 0)) return blocks;
    throw new Error(`Basis Universal could not transcode the image to ${format}`);
  });
}
