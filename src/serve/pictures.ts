import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { sha256 } from '../base/hash.ts';
import { decodeProbed } from '../media/image/decode.ts';
import { toImage8 } from '../media/image/image.ts';
import { encodePng } from '../media/image/png.ts';
import { probeImage } from '../media/image/probe.ts';
import { fitWithin, resizeImage } from '../media/image/resize.ts';
import { openImage } from '../media/image/vips.ts';
import { Refusal } from '../targets/web/http.ts';

const THUMBNAIL_SIZE = 256;

export interface PictureRequest {
  file: string;
  /** The start of the file's hash. Browsers keep the picture under it for good. */
  version: string;
  small: boolean;
  isAbandoned(): boolean;
}

async function draw({ file, version, small, isAbandoned }: PictureRequest): Promise<Uint8Array> {
  if (isAbandoned()) throw new Refusal(408, 'the picture was scrolled away');
  const bytes = await readFile(file);
  if (!sha256(bytes).startsWith(version)) throw new Refusal(409, 'the file has changed');
  const info = await probeImage(bytes, extname(file).toLowerCase());
  const size = small ? fitWithin(info, THUMBNAIL_SIZE) : info;
  // libvips works on its own threads, and reads a JPEG at a fraction of its size.
  if (info.format !== 'tga' && info.format !== 'bmp') {
    return openImage(bytes, info).resize(size.width, size.height, { fit: 'inside' }).png().toBuffer();
  }
  const image = toImage8(await decodeProbed(bytes, info));
  return encodePng(small ? resizeImage(image, size) : image);
}

let queue: Promise<unknown> = Promise.resolve();

/** A PNG of an image file. They are drawn one at a time, which leaves the machine to the build. */
export function drawPicture(request: PictureRequest): Promise<Uint8Array> {
  const picture = queue.then(() => draw(request));
  queue = picture.catch(() => {});
  return picture;
}
