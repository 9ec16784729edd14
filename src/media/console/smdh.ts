import { ByteWriter } from '../../base/bytes.ts';
import type { Image8 } from '../image/image.ts';
import { encodePicaTexels } from './pica-texels.ts';

const LANGUAGES = 16;
/** Rated "no restriction" by each board that the format has a slot for. */
const AGE_RATINGS = Uint8Array.of(0xa0, 0xa0, 0, 0xa0, 0xa0, 0, 0xa0, 0xa0, 0xa0, 0xa0, 0xa0, 0, 0, 0, 0, 0);
const ALL_REGIONS = 0xffffffff;
const VISIBLE_RATED_AND_LOGGED = 0x141;

export const SMDH_ICON_SIDES = [24, 48];

export interface Smdh {
  title: string;
  description: string;
  publisher: string;
  /** One square image for each of `SMDH_ICON_SIDES`. */
  icons: Image8[];
}

/** UTF-16 in a field of `size` bytes. Longer text is cut between characters, leaving room for a terminator. */
function textField(text: string, size: number): Uint8Array {
  const field = Buffer.alloc(size);
  field.write(text.slice(0, size / 2 - 1).replace(/[\ud800-\udbff]$/, ''), 'utf16le');
  return field;
}

function onBlack(icon: Image8): Image8 {
  return { ...icon, data: icon.data.map((value, at, rgba) => (value * rgba[at | 3] + 127) / 255) };
}

/** The title and icon that a 3DS launcher shows. */
export function encodeSmdh({ title, description, publisher, icons }: Smdh): Uint8Array {
  const writer = new ByteWriter().text('SMDH').zeros(4);
  for (let language = 0; language < LANGUAGES; language++) {
    writer.bytes(textField(title, 0x80)).bytes(textField(description, 0x100)).bytes(textField(publisher, 0x80));
  }
  writer.bytes(AGE_RATINGS).u32(ALL_REGIONS).zeros(12).u32(VISIBLE_RATED_AND_LOGGED).zeros(20);
  for (const icon of icons) writer.bytes(encodePicaTexels(onBlack(icon), 'rgb565'));
  return writer.finish();
}
