import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';

const ORIENTATION_TAG = 0x112;

/** The orientation in an EXIF block, from 1 (upright) to 8. Viewers take a damaged block as upright, and so do we. */
export function exifOrientation(exif: Uint8Array): number {
  const reader = new ByteReader(exif, 'EXIF block', exif[0] === 0x49 ? 'little' : 'big');
  try {
    reader.seek(reader.seek(4).u32());
    for (let entries = reader.u16(); entries > 0; entries--) {
      const tag = reader.u16();
      reader.skip(6);
      const value = reader.u16();
      reader.skip(2);
      if (tag === ORIENTATION_TAG) return value >= 1 && value <= 8 ? value : 1;
    }
  } catch (error) {
    if (!(error instanceof KilnError)) throw error;
  }
  return 1;
}

/** The size and `turned` flag of an image stored with an EXIF orientation. */
export function upright(width: number, height: number, orientation: number) {
  const sideways = orientation >= 5;
  return { width: sideways ? height : width, height: sideways ? width : height, turned: orientation > 1 };
}

/** Whether an ICC profile is one of the many copies of sRGB. Converting through one would only add rounding. */
export function isSrgbProfile(profile: Uint8Array): boolean {
  const reader = new ByteReader(profile, 'colour profile', 'big');
  try {
    for (let tags = reader.seek(128).u32(); tags > 0; tags--) {
      const [tag, offset, length] = [reader.text(4), reader.u32(), reader.u32()];
      if (tag !== 'desc') continue;
      // Version 4 profiles hold their name as UTF-16.
      const name = reader.seek(offset).text(length).replaceAll('\0', '');
      return /sRGB/i.test(name) && !/linear|g10|e-sRGB/i.test(name);
    }
  } catch (error) {
    if (!(error instanceof KilnError)) throw error;
  }
  return false;
}
