import type { GxFormat, PicaFormat } from '../../media/console/formats.ts';
import { isGrey } from '../../media/console/texels.ts';
import { alphaKindOf } from '../../media/gpu/channels.ts';
import { type Image8, isOpaque } from '../../media/image/image.ts';
import type { ConsoleSettings } from './plugin.ts';

/** Formats that store no alpha. */
export const OPAQUE_FORMATS = ['i4', 'i8', 'rgb565', 'rgb8', 'hilo8', 'l8', 'l4', 'etc1'];

export function chooseGxFormat(wanted: ConsoleSettings['tpl_format'], image: Image8): GxFormat {
  // I8 is smaller, but the console takes its intensity for alpha too.
  if (wanted === 'lossless') return isGrey(image) ? 'ia8' : 'rgba8';
  if (wanted === 'compressed') return alphaKindOf([image]) === 'blended' ? 'rgb5a3' : 'cmpr';
  return wanted;
}

export function choosePicaFormat(wanted: ConsoleSettings['t3x_format'], image: Image8): PicaFormat {
  if (wanted === 'compressed') return isOpaque(image) ? 'etc1' : 'etc1a4';
  if (wanted !== 'lossless') return wanted;
  if (isGrey(image)) return isOpaque(image) ? 'l8' : 'la8';
  return isOpaque(image) ? 'rgb8' : 'rgba8';
}
