import { alignUp, ByteWriter } from '../../base/bytes.ts';
import type { Image8 } from '../image/image.ts';
import { bc1ToCmpr } from './cmpr.ts';
import { type Filter, GX_FORMAT_IDS, type GxFormat, WRAP_MODES, type WrapMode } from './formats.ts';
import { makePalette, PALETTE_FORMATS, type Palette } from './gx-palette.ts';
import { encodeGxTexels, GX_TEXELS } from './gx-texels.ts';

const MAGIC = 0x0020af30;
const TABLE_OFFSET = 12;
const IMAGE_HEADER_OFFSET = 20;
const PALETTE_HEADER_OFFSET = 56;
const PALETTE_OFFSET = 96;
/** The hardware reads texels and palettes in whole cache lines. */
const LINE = 32;
const MAG_FILTERS = { nearest: 0, linear: 1 };
const MIP_FILTERS = { nearest: 2, linear: 5 };

export interface TplOptions {
  format: GxFormat;
  wrap: WrapMode;
  filter: Filter;
}

function encodeTexels(levels: Image8[], format: GxFormat, blocks: Uint8Array[]): [Uint8Array[], Palette?] {
  if (format === 'cmpr') return [levels.map((level, index) => bc1ToCmpr(level, blocks[index]))];
  if (format !== 'ci4' && format !== 'ci8') return [levels.map((level) => encodeGxTexels(level, GX_TEXELS[format]))];
  const bits = format === 'ci4' ? 4 : 8;
  const palette = makePalette(levels[0], 2 ** bits);
  return [levels.map((level) => encodeGxTexels(level, { bits, pack: palette.pack })), palette];
}

/** A TPL of one image, from its mips, largest first. For `cmpr`, `blocks` has each level as BC1. */
export function encodeTpl(levels: Image8[], { format, wrap, filter }: TplOptions, blocks: Uint8Array[]): Uint8Array {
  const [texels, palette] = encodeTexels(levels, format, blocks);
  const entries = alignUp(palette?.entries.length ?? 0, LINE / 2);
  const dataOffset = palette ? PALETTE_OFFSET + 2 * entries : alignUp(PALETTE_HEADER_OFFSET, LINE);

  const writer = new ByteWriter('big').u32(MAGIC).u32(1).u32(TABLE_OFFSET);
  writer.u32(IMAGE_HEADER_OFFSET).u32(palette ? PALETTE_HEADER_OFFSET : 0);
  writer.u16(levels[0].height).u16(levels[0].width).u32(GX_FORMAT_IDS[format]).u32(dataOffset);
  writer.u32(WRAP_MODES.indexOf(wrap)).u32(WRAP_MODES.indexOf(wrap));
  writer.u32(levels.length > 1 ? MIP_FILTERS[filter] : MAG_FILTERS[filter]).u32(MAG_FILTERS[filter]);
  const [lodBias, edgeLod, minLod, maxLod] = [0, 0, 0, levels.length - 1];
  writer.f32(lodBias).u8(edgeLod).u8(minLod).u8(maxLod).u8(0);
  if (palette) {
    writer.u16(entries).u16(0).u32(PALETTE_FORMATS.indexOf(palette.format)).u32(PALETTE_OFFSET).align(LINE);
    for (const entry of palette.entries) writer.u16(entry);
  }
  writer.align(LINE);
  for (const level of texels) writer.bytes(level);
  return writer.finish();
}
