import { crc32, inflateSync } from 'node:zlib';
import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { ImageInfo } from './formats.ts';
import { exifOrientation, isSrgbProfile, upright } from './tags.ts';

const chunkType = (name: string) => Buffer.from(name).readUInt32BE();
export const [IHDR, IDAT, TRNS] = ['IHDR', 'IDAT', 'tRNS'].map(chunkType);
const [IEND, ACTL, ICCP, EXIF] = ['IEND', 'acTL', 'iCCP', 'eXIf'].map(chunkType);
const DEPTHS_BY_COLOR_TYPE = [[1, 2, 4, 8, 16], [], [8, 16], [1, 2, 4, 8], [8, 16], [], [8, 16]];
const MAX_PROFILE_BYTES = 2 ** 24;

/** Sprites from one artist all carry the same profile, and inflating it costs more than decoding them. */
let lastProfile: { chunk: Buffer; foreign: boolean } | undefined;

function hasForeignProfile(chunk: Uint8Array): boolean {
  if (lastProfile?.chunk.equals(chunk)) return lastProfile.foreign;
  let foreign: boolean;
  try {
    foreign = !isSrgbProfile(inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES }));
  } catch {
    // Decoders skip a profile that they cannot read.
    foreign = false;
  }
  lastProfile = { chunk: Buffer.from(chunk), foreign };
  return foreign;
}

interface Chunk {
  start: number;
  type: number;
  data: Uint8Array;
  checksum: number;
}

/** Every chunk up to the end marker. They come one at a time, so that a check can stop at the first bad one. */
export function* pngChunks(bytes: Uint8Array): Generator<Chunk> {
  const reader = new ByteReader(bytes, 'PNG', 'big').seek(8);
  for (let type = 0; type !== IEND;) {
    const start = reader.offset;
    const length = reader.u32();
    type = reader.u32();
    yield { start, type, data: reader.bytes(length), checksum: reader.u32() };
  }
}

/** It checks each chunk's CRC. */
export function pngInfo(bytes: Uint8Array): ImageInfo {
  const reader = new ByteReader(bytes, 'PNG', 'big').seek(12);
  if (reader.u32() !== IHDR) throw new KilnError('the PNG does not start with its header chunk');
  const [width, height, depth, colorType] = [reader.u32(), reader.u32(), reader.u8(), reader.u8()];
  let frames = 1;
  let orientation = 1;
  let profiled = false;
  let hasPixels = false;

  for (const { start, type, data, checksum } of pngChunks(bytes)) {
    if (crc32(bytes.subarray(start + 4, start + 8 + data.length)) !== checksum) {
      throw new KilnError(`the PNG is damaged: the chunk at byte ${start} fails its checksum`);
    }
    if (type === IDAT) hasPixels = true;
    else if (type === ACTL) frames = new ByteReader(data, 'PNG', 'big').u32() || 1;
    else if (type === ICCP) profiled = hasForeignProfile(data);
    else if (type === EXIF && !hasPixels) orientation = exifOrientation(data);
  }

  if (!DEPTHS_BY_COLOR_TYPE[colorType]?.includes(depth)) {
    throw new KilnError(`the PNG is damaged: colour type ${colorType} cannot have ${depth} bits`);
  }
  if (!hasPixels) throw new KilnError('the PNG has no pixel data');
  const grey = colorType === 0 || colorType === 4;
  return {
    format: 'png',
    ...upright(width, height, orientation),
    depth: depth === 16 ? 16 : 8,
    frames,
    grey,
    profiled,
  };
}
