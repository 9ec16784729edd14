import { ByteWriter } from '../../base/bytes.ts';
import type { Image8, Size } from '../image/image.ts';
import { PICA_FORMATS, type PicaFormat } from './formats.ts';
import { etc1ToPica } from './pica-etc.ts';
import { encodePicaTexels } from './pica-texels.ts';

export const MIN_T3X_SIDE = 8;
/** A texture coordinate of 1. */
const UNIT = 1024;
const STORED = 0;

export interface T3xOptions {
  format: PicaFormat;
  /** The part of the texture, from its top left, that is picture and not padding. */
  picture: Size;
}

/**
 * A t3x of one image, from its mips, largest first. Sides are powers of two from 8 to 1024.
 * For the ETC formats, `blocks` has each level as ETC1.
 */
export function encodeT3x(levels: Image8[], { format, picture }: T3xOptions, blocks: Uint8Array[]): Uint8Array {
  const texels = levels.map((level, index) =>
    format === 'etc1' || format === 'etc1a4'
      ? etc1ToPica(level, blocks[index], format === 'etc1a4')
      : encodePicaTexels(level, format),
  );
  const { width, height } = levels[0];
  const sideCode = (side: number) => Math.clz32(MIN_T3X_SIDE) - Math.clz32(side);
  const writer = new ByteWriter().u16(1).u8(sideCode(width) | (sideCode(height) << 3));
  writer.u8(PICA_FORMATS.indexOf(format)).u8(levels.length - 1);
  // Left, top, right and bottom. V points up.
  writer.u16(picture.width).u16(picture.height).u16(0).u16(UNIT);
  writer.u16((picture.width * UNIT) / width).u16(UNIT - (picture.height * UNIT) / height);
  writer.u32(STORED | (texels.reduce((size, { length }) => size + length, 0) << 8));
  for (const level of texels) writer.bytes(level);
  return writer.finish();
}
