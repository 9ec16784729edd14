import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { ImageInfo } from './formats.ts';
import { exifOrientation, isSrgbProfile, upright } from './tags.ts';

const END_OF_IMAGE = 0xd9;
const START_OF_SCAN = 0xda;
const APP1 = 0xe1;
const APP2 = 0xe2;
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];

/** Moves past fill bytes and stray data to the next marker that starts a segment. */
function nextMarker(reader: ByteReader): number {
  for (let before = reader.u8(); ;) {
    const marker = reader.u8();
    if (before === 0xff && marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > 0xd8)) return marker;
    before = marker;
  }
}

/** Reads the segments before the pixels, and finds the end marker after them. */
export function jpegInfo(source: Uint8Array): ImageInfo {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.length);
  const reader = new ByteReader(bytes, 'JPEG', 'big').seek(2);
  const profileParts: Uint8Array[] = [];
  let frame: { height: number; width: number; components: number } | undefined;
  let orientation = 1;

  for (let marker = nextMarker(reader); marker !== START_OF_SCAN; marker = nextMarker(reader)) {
    if (marker === END_OF_IMAGE) throw new KilnError('the JPEG has no pixel data');
    const segment = bytes.subarray(reader.skip(reader.u16() - 2), reader.offset);
    if (marker === APP1 && segment.toString('latin1', 0, 4) === 'Exif') {
      orientation = exifOrientation(segment.subarray(6));
    } else if (marker === APP2 && segment.toString('latin1', 0, 11) === 'ICC_PROFILE') {
      profileParts.push(segment.subarray(14));
    } else if (FRAME_MARKERS.includes(marker)) {
      const header = new ByteReader(segment, 'JPEG', 'big').seek(1);
      frame = { height: header.u16(), width: header.u16(), components: header.u8() };
    }
  }

  if (!frame) throw new KilnError('the JPEG has no pixel data');
  // Coded pixels never hold these two bytes in a row.
  if (!bytes.includes(Uint8Array.of(0xff, END_OF_IMAGE), reader.offset)) throw new KilnError('the JPEG ends early');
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
