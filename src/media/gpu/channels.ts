import { type Image8, pixelWords } from '../image/image.ts';

/** `cutout` means that every pixel is either clear or opaque. */
export type AlphaKind = 'opaque' | 'cutout' | 'blended';

export function alphaKindOf(images: Image8[]): AlphaKind {
  let kind: AlphaKind = 'opaque';
  for (const image of images) {
    const pixels = pixelWords(image);
    for (let at = 0; at < pixels.length; at++) {
      const alpha = pixels[at] >>> 24;
      if (alpha === 255) continue;
      if (alpha !== 0) return 'blended';
      kind = 'cutout';
    }
  }
  return kind;
}

/** Whether a channel (1 is green, 2 is blue) says anything: it is neither all zero nor a copy of red. */
export function usesChannel({ data }: Image8, channel: number): boolean {
  let zero = true;
  let copy = true;
  for (let at = 0; at < data.length && (zero || copy); at += 4) {
    zero &&= data[at + channel] === 0;
    copy &&= data[at + channel] === data[at];
  }
  return !zero && !copy;
}
