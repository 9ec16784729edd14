import { ByteWriter } from '../../base/bytes.ts';
import type { Image8 } from '../image/image.ts';
import { readBasisFile, runBasis } from './basis-module.ts';
import type { EncodedTexture } from './formats.ts';

export interface Etc1sInput {
  /** Largest level first. Each level has one image per layer or face. */
  levels: Image8[][];
  srgb: boolean;
  alpha: boolean;
  /** 1 to 255: the size of the codebooks. */
  quality: number;
  /** 0 (the fastest) to 6. */
  level: number;
}

const ETC1S_MODE = 0;

/**
 * Encodes a whole texture as ETC1S, in KTX2's BasisLZ layout. Basis's own KTX2 writer takes no ready-made mips,
 * so the levels go into a `.basis` file as separate images, and its slices and codebooks are taken from there.
 */
export async function encodeEtc1s(input: Etc1sInput): Promise<Pick<EncodedTexture, 'levels' | 'globalData'>> {
  const bytes = await runBasis(input.levels.flat(), (encoder, into) => {
    encoder.setFormatMode(ETC1S_MODE);
    encoder.setSRGBOptions(input.srgb);
    encoder.setForceAlpha(input.alpha);
    encoder.setQualityLevel(input.quality);
    encoder.setETC1SCompressionLevel(input.level);
    // Trading accuracy for size is tuned to the eye, which does not judge data.
    encoder.setNoEndpointRDO(!input.srgb);
    encoder.setNoSelectorRDO(!input.srgb);
    return encoder.encode(into);
  });
  const part = (offset: number, length: number) => bytes.subarray(offset, offset + length);

  return readBasisFile(bytes, (file) => {
    const shared = file.getFileDesc();
    const out = new ByteWriter().u16(shared.numEndpoints).u16(shared.numSelectors);
    out.u32(shared.endpointPaletteLen).u32(shared.selectorPaletteLen).u32(shared.tablesLen).u32(0); // extended data
    let index = 0;
    const levels = input.levels.map((images) => {
      let offset = 0;
      return images.map(() => {
        const { rgbFileOfs, rgbFileLen, alphaFileOfs, alphaFileLen } = file.getImageLevelDesc(index++, 0);
        out.u32(0).u32(offset).u32(rgbFileLen); // flags, then the colour slice
        out.u32(alphaFileLen ? offset + rgbFileLen : 0).u32(alphaFileLen);
        offset += rgbFileLen + alphaFileLen;
        return Buffer.concat([part(rgbFileOfs, rgbFileLen), part(alphaFileOfs, alphaFileLen)]);
      });
    });
    out.bytes(part(shared.endpointPaletteOfs, shared.endpointPaletteLen));
    out.bytes(part(shared.selectorPaletteOfs, shared.selectorPaletteLen));
    out.bytes(part(shared.tablesOfs, shared.tablesLen));
    return { levels, globalData: out.finish() };
  });
}
