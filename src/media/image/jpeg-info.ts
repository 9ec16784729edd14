import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { ImageInfo } from './formats.ts';
import { exifOrientation, isSrgbProfile, upright } from './tags.ts';

const END_OF_IMAGE = 0xd9;
const START_OF_SCAN = 0xda;
const APP1 = 0xe1;
const APP2 = 0xe2;
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];

/** Moves past coded pixels, fill bytes and restart markers to the next marker that starts a segment. */
function nextMarker(reader: ByteReader, bytes: Buffer): number {
  for (
    let at = bytes.indexOf(0xff, reader.offset);
    at >= 0 && at + 1 < bytes.length;
    at = bytes.indexOf(0xff, at + 1)
  ) {
    const marker = bytes[at + 1];
    if (marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > 0xd8)) return reader.seek(at + 1).u8();
  }
  throw new KilnError('the JPEG ends early');
}

/** Walks every segment to the end marker. */
export function jpegInfo(source: Uint8Array): ImageInfo {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.length);
  const reader = new ByteReader(bytes, 'JPEG', 'big').seek(2);
  const profileParts: Uint8Array[] = [];
  let frame: { height: number; width: number; components: number } | undefined;
  let orientation = 1;
  let hasPixels = false;

  for (let marker = nextMarker(reader, bytes); marker !== END_OF_IMAGE; marker = nextMarker(reader, bytes)) {
    const segment = bytes.subarray(reader.skip(reader.u16() - 2), reader.offset);
    if (marker === START_OF_SCAN) hasPixels = true;
    else if (marker === APP1 && segment.toString('latin1', 0, 4) === 'Exif') {
      orientation = exifOrientation(segment.subarray(6));
    } else if (marker === APP2 && segment.toString('latin1', 0, 11) === 'ICC_PROFILE') {
      profileParts.push(segment.subarray(14));
    } else if (FRAME_MARKERS.includes(marker)) {
      const header = new ByteReader(segment, 'JPEG', 'big').seek(1);
      frame = { height: header.u16(), width: header.u16(), components: header.u8() };
    }
  }

  if (!frame || !hasPixels) throw new KilnError('the JPEG has no pixel data');
  return {
    format: 'jpg',
    ...upright(frame.width, frame.height, orientation),
    depth: 8,
    frames: 1,
    grey: frame.components === 1,
    cmyk: frame.components === 4,
    profiled: profileParts.length > 0 && !isSrgbProfile(Buffer.concat(profileParts)),
    lossy: true,
  };
}
