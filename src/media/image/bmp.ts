import { alignUp, ByteReader, ByteWriter } from '../../base/bytes.ts';
import type { ImageInfo } from './formats.ts';
import { type Image8, isOpaque } from './image.ts';

const FILE_HEADER_BYTES = 14;
const OS2_HEADER_BYTES = 12;
const PIXELS_PER_METRE = 2835;

export function bmpInfo(bytes: Uint8Array): ImageInfo {
  const reader = new ByteReader(bytes, 'BMP').seek(FILE_HEADER_BYTES);
  const short = reader.u32() === OS2_HEADER_BYTES;
  const [width, height] = short ? [reader.u16(), reader.u16()] : [reader.i32(), Math.abs(reader.i32())];
  return { format: 'bmp', width, height, depth: 8, frames: 1 };
}

/** 24-bit, or 32-bit with a version 4 header, which is the first that can declare alpha. */
export function encodeBmp(image: Image8): Uint8Array {
  const { width, height, data } = image;
  const opaque = isOpaque(image);
  const channels = opaque ? 3 : 4;
  const headerBytes = opaque ? 40 : 108;
  const stride = alignUp(width * channels, 4);
  const start = FILE_HEADER_BYTES + headerBytes;
  const length = start + stride * height;

  const writer = new ByteWriter('little', length).text('BM').u32(length).u32(0).u32(start);
  writer.u32(headerBytes).u32(width).u32(height).u16(1);
  writer.u16(channels * 8).u32(opaque ? 0 : 3);
  writer.u32(stride * height);
  writer.u32(PIXELS_PER_METRE).u32(PIXELS_PER_METRE).u32(0).u32(0);
  if (!opaque) writer.u32(0xff0000).u32(0xff00).u32(0xff).u32(0xff000000).text('BGRs');

  const file = writer.zeros(length - writer.length).finish();
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0, to = start + (height - 1 - y) * stride; x < width; x++, from += 4, to += channels) {
      file[to] = data[from + 2];
      file[to + 1] = data[from + 1];
      file[to + 2] = data[from];
      if (!opaque) file[to + 3] = data[from + 3];
    }
  }
  return file;
}
