/** Decoded pixels: RGBA with straight alpha, rows top to bottom, no padding. */
export interface Image<Samples extends Uint8Array | Uint16Array = Uint8Array | Uint16Array> {
  width: number;
  height: number;
  data: Samples;
}

export type Image8 = Image<Uint8Array>;
