import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { decodeProbed } from '../media/image/decode.ts';
import { toImage8 } from '../media/image/image.ts';
import { encodePng } from '../media/image/png.ts';
import { probeImage } from '../media/image/probe.ts';
import { fitWithin, resizeImage } from '../media/image/resize.ts';
import { openImage } from '../media/image/vips.ts';
import { Refusal } from '../targets/web/http.ts';

const THUMBNAIL_SIZE = 256;

async function draw(file: string, small: boolean): Promise<Uint8Array> {
  const bytes = await readFile(file);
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
export function drawPicture(file: string, small: boolean, isAbandoned: () => boolean): Promise<Uint8Array> {
  const picture = queue.then(() => {
    if (isAbandoned()) throw new Refusal(408, 'the picture was scrolled away');
    return draw(file, small);
  });
  queue = picture.catch(() => {});
  return picture;
}
