/** Decoded pixels: RGBA with straight alpha, rows top to bottom, no padding. */
export interface Image<Samples extends Uint8Array | Uint16Array = Uint8Array | Uint16Array> {
  width: number;
  height: number;
  data: Samples;
}

export type Image8 = Image<Uint8Array>;

export interface Size {
  width: number;
  height: number;
}

/** The largest sample value: 255 or 65535. */
export function peakOf(image: Image): number {
  return image.data.BYTES_PER_ELEMENT === 1 ? 255 : 65535;
}

/** A clear image with the same sample type as `like`. */
export function blankLike<T extends Image>(like: T, width: number, height: number): T {
  const Samples = like.data.BYTES_PER_ELEMENT === 1 ? Uint8Array : Uint16Array;
  return { width, height, data: new Samples(width * height * 4) } as T;
}

export function copyOf<T extends Image>(image: T): T {
  const copy = blankLike(image, image.width, image.height);
  copy.data.set(image.data);
  return copy;
}

/** Rounds 16-bit samples to the nearest 8-bit value. An 8-bit image is returned as it is. */
export function toImage8(image: Image): Image8 {
  const { width, height, data: wide } = image;
  if (wide instanceof Uint8Array) return image as Image8;
  const data = new Uint8Array(wide.length);
  for (let at = 0; at < wide.length; at++) data[at] = (wide[at] + 128) / 257;
  return { width, height, data };
}

/** Each pixel as one number, with red in the low byte and alpha in the high. For reading: it may be a copy. */
export function pixelWords({ data }: Image8): Int32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

export function isImage8(image: Image): image is Image8 {
  return image.data.BYTES_PER_ELEMENT === 1;
}

export function isOpaque(image: Image): boolean {
  const { data } = image;
  const peak = peakOf(image);
  for (let at = 3; at < data.length; at += 4) if (data[at] !== peak) return false;
  return true;
}

function fromRgb8(width: number, height: number, samples: Uint8Array): Image8 {
  const view = new DataView(samples.buffer, samples.byteOffset, samples.length);
  const words = new Int32Array(width * height);
  const last = words.length - 1;
  for (let pixel = 0; pixel < last; pixel++) words[pixel] = view.getInt32(pixel * 3, true) | 0xff000000;
  words[last] = view.getUint16(last * 3, true) | (samples[last * 3 + 2] << 16) | 0xff000000;
  return { width, height, data: new Uint8Array(words.buffer) };
}

/** Widens grey, grey and alpha, or RGB samples to RGBA. RGBA samples are not copied. */
export function fromChannels(width: number, height: number, samples: Uint8Array | Uint16Array): Image {
  const channels = samples.length / (width * height);
  const source = { width, height, data: samples };
  if (channels === 4) return source;
  if (channels === 3 && isImage8(source)) return fromRgb8(width, height, source.data);
  const image = blankLike(source, width, height);
  const { data } = image;
  const peak = peakOf(image);
  const colorStep = channels === 3 ? 1 : 0;
  for (let from = 0, to = 0; to < data.length; from += channels, to += 4) {
    data[to] = samples[from];
    data[to + 1] = samples[from + colorStep];
    data[to + 2] = samples[from + 2 * colorStep];
    data[to + 3] = channels === 2 ? samples[from + 1] : peak;
  }
  return image;
}
