import { ByteWriter } from '../../base/bytes.ts';
import { blockOf, type EncodedTexture, levelSize } from './formats.ts';

const MAGIC = 0x5ca1ab13;

/** Writes one level of a 2D ASTC texture as an `.astc` file, which has no room for more. */
export function writeAstcFile(texture: EncodedTexture, level: number): Uint8Array {
  const block = blockOf(texture.format);
  const { width, height } = levelSize(texture, level);
  const out = new ByteWriter().u32(MAGIC).u8(block.width).u8(block.height).u8(1);
  for (const extent of [width, height, 1]) out.u16(extent).u8(extent >> 16);
  return out.bytes(texture.levels[level][0]).finish();
}
