// libvips reads only the start of a file to describe it, and shows what it can of a cut one. These walks reach the end.
import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';

/** The names of a WebP's chunks. */
export function webpChunks(bytes: Uint8Array): string[] {
  const file = new ByteReader(bytes, 'WebP').seek(4);
  const reader = new ByteReader(file.bytes(file.u32()), 'WebP').seek(4);
  const names = new Set<string>();
  while (reader.remaining >= 8) {
    names.add(reader.text(4));
    const length = reader.u32();
    reader.skip(length);
    reader.skip(Math.min(length & 1, reader.remaining));
  }
  return [...names];
}

export function checkAvif(bytes: Uint8Array): void {
  const reader = new ByteReader(bytes, 'AVIF', 'big');
  let hasPixels = false;
  while (reader.remaining >= 8) {
    const start = reader.offset;
    const shortSize = reader.u32();
    hasPixels = reader.text(4) === 'mdat' || hasPixels;
    const size = shortSize === 1 ? reader.u64() : shortSize || bytes.length - start;
    reader.skip(start + size - reader.offset);
  }
  if (!hasPixels) throw new KilnError('the AVIF ends early');
}

const GIF_IMAGE = 0x2c;
const GIF_EXTENSION = 0x21;
const GIF_TRAILER = 0x3b;

export function checkGif(bytes: Uint8Array): void {
  const reader = new ByteReader(bytes, 'GIF').seek(10);
  const paletteBytes = (flags: number) => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  reader.skip(paletteBytes(reader.u8()) + 2);
  for (let block = reader.u8(); block !== GIF_TRAILER; block = reader.u8()) {
    if (block === GIF_IMAGE) {
      reader.skip(8);
      reader.skip(paletteBytes(reader.u8()));
    } else if (block === 0) continue;
    else if (block !== GIF_EXTENSION) throw new KilnError(`the GIF is damaged at byte ${reader.offset - 1}`);
    reader.skip(1);
    for (let length = reader.u8(); length > 0; length = reader.u8()) reader.skip(length);
  }
}
