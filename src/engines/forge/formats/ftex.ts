import { ByteWriter } from '../../../base/bytes.ts';
import { levelSize } from '../../../media/gpu/formats.ts';
import type { Size } from '../../../media/image/image.ts';
import type { Role } from '../../../media/image/light.ts';

const VERSION = 1;
const HEADER_BYTES = 32;
const MIP_RECORD_BYTES = 16;
/** BC7 in sRGB, linear BC7, and BC5. */
const FORMATS: Record<Role, number> = { color: 1, data: 2, normal: 3 };

/** `levels` are blocks, largest level first: BC5 for a normal map, and otherwise BC7. */
export function writeFtex(size: Size, role: Role, levels: Uint8Array[]): Uint8Array {
  const out = new ByteWriter().text('FTEX').u32(VERSION).u32(FORMATS[role]);
  out.u32(size.width).u32(size.height).u32(levels.length).zeros(8);
  let offset = HEADER_BYTES + MIP_RECORD_BYTES * levels.length;
  for (const [level, { length }] of levels.entries()) {
    const { width, height } = levelSize(size, level);
    out.u32(offset).u32(length).u32(width).u32(height);
    offset += length;
  }
  return Buffer.concat([out.finish(), ...levels]);
}
