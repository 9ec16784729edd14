import { alignUp, ByteWriter } from '../../base/bytes.ts';
import { astcIndex, blockOf, type EncodedTexture, isAstc, type NativeFormat } from './formats.ts';

const IDENTIFIER = Uint8Array.of(0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb, 0x0d, 0x0a, 0x1a, 0x0a);
const HEADER_BYTES = 80;
const LEVEL_INDEX_BYTES = 24;
const SCHEME = { none: 0, basisLz: 1, zstd: 2 };
const ALPHA_CHANNEL = 15;
const LINEAR_QUALIFIER = 0x10;
const VK_RGBA8_SRGB = 43;

/** A format in Khronos's numbers. Its channels share a block equally. */
interface Description {
  vkFormat: number;
  model: number;
  channels: number[];
}

const NATIVE: Record<NativeFormat, Description> = {
  bc1: { vkFormat: 131, model: 128, channels: [0] },
  bc1a: { vkFormat: 133, model: 128, channels: [1] },
  bc3: { vkFormat: 137, model: 130, channels: [ALPHA_CHANNEL, 0] },
  bc4: { vkFormat: 139, model: 131, channels: [0] },
  bc5: { vkFormat: 141, model: 132, channels: [0, 1] },
  bc7: { vkFormat: 145, model: 134, channels: [0] },
  etc1: { vkFormat: 147, model: 161, channels: [2] },
  etc2: { vkFormat: 151, model: 161, channels: [ALPHA_CHANNEL, 2] },
};

function describe({ format, alpha }: EncodedTexture): Description {
  if (isAstc(format)) return { vkFormat: 157 + 2 * astcIndex(format), model: 162, channels: [0] };
  if (format === 'uastc') return { vkFormat: 0, model: 166, channels: [alpha ? 3 : 0] };
  if (format === 'etc1s') return { vkFormat: 0, model: 163, channels: alpha ? [0, ALPHA_CHANNEL] : [0] };
  if (format === 'rgba8') return { vkFormat: 37, model: 1, channels: [0, 1, 2, ALPHA_CHANNEL] };
  return NATIVE[format];
}

/** Basis formats have none. A block format's sRGB twin is the next number. */
function vkFormatOf(texture: EncodedTexture): number {
  const { vkFormat } = describe(texture);
  if (vkFormat === 0 || !texture.srgb) return vkFormat;
  return texture.format === 'rgba8' ? VK_RGBA8_SRGB : vkFormat + 1;
}

function dataFormatDescriptor(texture: EncodedTexture): Uint8Array {
  const { model, channels } = describe(texture);
  const block = blockOf(texture.format);
  // ETC1S keeps alpha in a plane of its own.
  const planes = texture.format === 'etc1s' ? channels.length : 1;
  const channelBits = (block.bytes * 8 * planes) / channels.length;
  const size = 24 + 16 * channels.length;

  const out = new ByteWriter().u32(4 + size);
  out.u32(0).u16(2).u16(size); // Khronos's basic descriptor, version 2
  out.u8(model);
  out.u8(texture.srgb ? 1 : 0); // primaries: BT.709, or none for data
  out.u8(texture.srgb ? 2 : 1); // transfer: sRGB or linear
  out.u8(0); // straight alpha
  out
    .u8(block.width - 1)
    .u8(block.height - 1)
    .zeros(2);
  out
    .u8(block.bytes)
    .u8(planes > 1 ? block.bytes : 0)
    .zeros(6);
  for (const [index, channel] of channels.entries()) {
    out.u16(index * channelBits).u8(channelBits - 1);
    out.u8(texture.srgb && channel === ALPHA_CHANNEL ? channel | LINEAR_QUALIFIER : channel);
    out
      .u32(0)
      .u32(0)
      .u32(texture.format === 'rgba8' ? 0xff : 0xffffffff); // position, lower and upper bound
  }
  return out.finish();
}

function keyValueData(): Uint8Array {
  const entry = 'KTXwriter\0Kiln\0';
  return new ByteWriter().u32(entry.length).text(entry).align(4).finish();
}

const totalBytes = (parts: Uint8Array[]) => parts.reduce((sum, part) => sum + part.length, 0);

/** Writes a KTX2 file. `zstdLevels`, if given, are stored instead of the levels: one frame for all of a level's images. */
export function writeKtx2(texture: EncodedTexture, zstdLevels?: Uint8Array[]): Uint8Array {
  const { levels, shape, globalData } = texture;
  const scheme = globalData ? SCHEME.basisLz : zstdLevels ? SCHEME.zstd : SCHEME.none;
  const stored = zstdLevels?.map((frame) => [frame]) ?? levels;
  const alignment = scheme === SCHEME.none ? blockOf(texture.format).bytes : 1;
  const descriptor = dataFormatDescriptor(texture);
  const keyValues = keyValueData();

  const descriptorAt = HEADER_BYTES + LEVEL_INDEX_BYTES * levels.length;
  const keyValuesAt = descriptorAt + descriptor.length;
  const globalDataAt = alignUp(keyValuesAt + keyValues.length, globalData ? 8 : 1);
  const levelsAt = alignUp(globalDataAt + (globalData?.length ?? 0), alignment);

  const out = new ByteWriter('little', levelsAt + totalBytes(stored.flat())).bytes(IDENTIFIER);
  out.u32(vkFormatOf(texture)).u32(1); // type size
  out.u32(texture.width).u32(texture.height).u32(0); // depth
  out.u32(shape === 'array' ? levels[0].length : 0).u32(shape === 'cube' ? 6 : 1);
  out.u32(levels.length).u32(scheme);
  out.u32(descriptorAt).u32(descriptor.length).u32(keyValuesAt).u32(keyValues.length);
  out.u64(globalData ? globalDataAt : 0).u64(globalData?.length ?? 0);
  // The index lists the largest level first, but the data starts with the smallest.
  for (const [level, images] of stored.entries()) {
    out.u64(levelsAt + totalBytes(stored.slice(level + 1).flat())).u64(totalBytes(images));
    out.u64(globalData ? 0 : totalBytes(levels[level]));
  }
  out.bytes(descriptor).bytes(keyValues);
  if (globalData) out.align(8).bytes(globalData);
  out.align(alignment);
  for (const image of stored.toReversed().flat()) out.bytes(image);
  return out.finish();
}
