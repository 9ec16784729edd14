/** GameCube and Wii texel formats, with the numbers that a TPL stores. */
export const GX_FORMAT_IDS = { i4: 0, i8: 1, ia4: 2, ia8: 3, rgb565: 4, rgb5a3: 5, rgba8: 6, ci4: 8, ci8: 9, cmpr: 14 };
export type GxFormat = keyof typeof GX_FORMAT_IDS;
export const GX_FORMATS = Object.keys(GX_FORMAT_IDS) as GxFormat[];

/** 3DS texel formats, in the order of the numbers that a t3x stores. */
export const PICA_FORMATS = [
  'rgba8',
  'rgb8',
  'rgba5551',
  'rgb565',
  'rgba4',
  'la8',
  'hilo8',
  'l8',
  'a8',
  'la4',
  'l4',
  'a4',
  'etc1',
  'etc1a4',
] as const;
export type PicaFormat = (typeof PICA_FORMATS)[number];

/** In the order of the numbers that both TPL and Polyphase store. */
export const WRAP_MODES = ['clamp', 'repeat', 'mirror'] as const;
export type WrapMode = (typeof WRAP_MODES)[number];
export const FILTERS = ['nearest', 'linear'] as const;
export type Filter = (typeof FILTERS)[number];

/** The longest texture side on all three consoles. */
export const MAX_SIDE = 1024;
