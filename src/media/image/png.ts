import { promisify } from 'node:util';
import { constants, crc32, deflate, deflateSync } from 'node:zlib';
import { ByteWriter } from '../../base/bytes.ts';
import { type Image, isOpaque } from './image.ts';

export interface PngOptions {
  /** `best` takes several times as long, for a few percent fewer bytes. Defaults to `fast`. */
  effort?: 'fast' | 'best';
  /** The image is known to be grey, so one colour channel is enough. */
  grey?: boolean;
}

/** Writes RGB if the image is opaque, otherwise RGBA, at the image's own depth. */
export async function encodePng(image: Image, _options: PngOptions = {}): Promise<Uint8Array> {
  const { width, height, data } = image;
  const channels = isOpaque(image) ? 3 : 4;
  const size = data.BYTES_PER_ELEMENT;
  const rows = new Uint8Array((width * channels * size + 1) * height);
  for (let y = 0, from = 0, to = 1; y < height; y++, to++) {
    for (let x = 0; x < width; x++, from += 4) {
      for (let channel = 0; channel < channels; channel++) {
        if (size === 2) rows[to++] = data[from + channel] >> 8;
        rows[to++] = data[from + channel];
      }
    }
  }
  const packed =
    rows.length < 2 ** 18
      ? deflateSync(rows)
      : await promisify(deflate)(rows, { chunkSize: constants.Z_DEFAULT_CHUNK * 64 });
  const writer = new ByteWriter('big', packed.length + 64).u32(0x89504e47).u32(0x0d0a1a0a);
  const chunk = (type: string, body: Uint8Array) =>
    writer
      .u32(body.length)
      .text(type)
      .bytes(body)
      .u32(crc32(body, crc32(type)));
  chunk(
    'IHDR',
    new ByteWriter('big')
      .u32(width)
      .u32(height)
      .u8(size * 8)
      .u8(channels === 3 ? 2 : 6)
      .zeros(3)
      .finish(),
  );
  chunk('IDAT', packed);
  return writer.u32(0).text('IEND').u32(crc32('IEND')).finish();
}
