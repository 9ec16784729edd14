import { once } from '../../base/once.ts';

/** What the channels mean: sRGB colour with coverage in alpha, four unrelated numbers, or a unit vector in RGB. */
export type Role = 'color' | 'data' | 'normal';

export function srgbToLinear(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(light: number): number {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;
}

/** Linear light, from 0 to 1, for each sample up to `peak`. */
function lightTable(peak: number): Float32Array {
  const table = new Float32Array(peak + 1);
  for (let sample = 0; sample <= peak; sample++) table[sample] = srgbToLinear(sample / peak);
  return table;
}

export const lightOf8 = once(() => lightTable(255));
export const lightOf16 = once(() => lightTable(65535));

export const LIGHT_STEPS = 65535;

/** The 8-bit sample for each of `LIGHT_STEPS` even steps of linear light. */
export const sampleOfLight = once(() => {
  const table = new Uint8Array(LIGHT_STEPS + 1);
  for (let sample = 1; sample < 256; sample++) {
    table.fill(sample, Math.ceil(srgbToLinear((sample - 0.5) / 255) * LIGHT_STEPS));
  }
  return table;
});
