// libvips reads only the start of a file to describe it, and shows what it can of a cut one. These walks reach the end.
import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { ImageInfo } from './formats.ts';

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

/** The contents of the boxes that lie side by side in `bytes`, by name. Of a repeated name, the first is kept. */
function boxesIn(bytes: Uint8Array): Map<string, Uint8Array> {
  const reader = new ByteReader(bytes, 'AVIF', 'big');
  const boxes = new Map<string, Uint8Array>();
  while (reader.remaining >= 8) {
    const start = reader.offset;
    const [shortSize, name] = [reader.u32(), reader.text(4)];
    const size = shortSize === 1 ? reader.u64() : shortSize || bytes.length - start;
    const contents = reader.bytes(start + size - reader.offset);
    if (!boxes.has(name)) boxes.set(name, contents);
  }
  return boxes;
}

function findBox(bytes: Uint8Array, ...path: string[]): ByteReader | undefined {
  let box: Uint8Array | undefined = bytes;
  for (const name of path) box = box && boxesIn(box).get(name);
  return box && new ByteReader(box, 'AVIF', 'big');
}

/** Describes an animated AVIF, which libvips cannot open. Gives nothing for a still. */
export function avifSequence(bytes: Uint8Array): ImageInfo | undefined {
  if (!findBox(bytes, 'mdat')) throw new KilnError('the AVIF ends early');
  const track = findBox(bytes, 'moov', 'trak', 'tkhd');
  const samples = findBox(bytes, 'moov', 'trak', 'mdia', 'minf', 'stbl', 'stsz');
  if (!track || !samples) return undefined;
  track.seek(track.remaining - 8);
  const [width, height] = [track.u32() >>> 16, track.u32() >>> 16];
  return { format: 'avif', width, height, depth: 8, frames: samples.seek(8).u32(), lossy: true };
}

const TIFF_STRIP_TAGS = [
  { offsets: 273, lengths: 279 },
  { offsets: 324, lengths: 325 },
];
const TIFF_BYTES_BY_TYPE = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];
const BIG_TIFF = 43;

/** Follows the chain of pages, and checks that the tags and the last strip or tile of each are there. */
export function checkTiff(bytes: Uint8Array): void {
  const open = () => new ByteReader(bytes, 'TIFF', bytes[0] === 0x49 ? 'little' : 'big');
  const [reader, values] = [open(), open()];
  // BigTIFF is for files beyond the pixel limit; libvips alone judges those that use it anyway.
  if (reader.seek(2).u16() === BIG_TIFF) return;
  const seen = new Set<number>();
  for (let page = reader.u32(); page !== 0; page = reader.u32()) {
    if (seen.has(page)) throw new KilnError('the TIFF is damaged: its pages form a loop');
    seen.add(page);
    const lastValues = new Map<number, number>();
    for (let entries = reader.seek(page).u16(); entries > 0; entries--) {
      const [tag, type, count] = [reader.u16(), reader.u16(), reader.u32()];
      const [inline, pointer] = [reader.offset, reader.u32()];
      const size = TIFF_BYTES_BY_TYPE[type] ?? 0;
      if (count * size === 0) continue;
      values.seek((count * size <= 4 ? inline : pointer) + (count - 1) * size);
      if (size === 2 || size === 4) lastValues.set(tag, size === 2 ? values.u16() : values.u32());
      else values.skip(size);
    }
    for (const { offsets, lengths } of TIFF_STRIP_TAGS) {
      values.seek(lastValues.get(offsets) ?? 0).skip(lastValues.get(lengths) ?? 0);
    }
  }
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
