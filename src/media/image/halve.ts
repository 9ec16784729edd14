import { type Image8, pixelWords } from './image.ts';
import { LIGHT_STEPS, lightOf8, type Role, sampleOfLight } from './light.ts';

const RED_AND_BLUE = 0x00ff00ff;
const ROUNDING = 0x00020002;

/** Averages four pixels' channels as plain numbers, two channels at a time. */
function meanOfData(a: number, b: number, c: number, d: number): number {
  const low = (a & RED_AND_BLUE) + (b & RED_AND_BLUE) + (c & RED_AND_BLUE) + (d & RED_AND_BLUE);
  const high =
    ((a >> 8) & RED_AND_BLUE) + ((b >> 8) & RED_AND_BLUE) + ((c >> 8) & RED_AND_BLUE) + ((d >> 8) & RED_AND_BLUE);
  return (((low + ROUNDING) >> 2) & RED_AND_BLUE) | ((((high + ROUNDING) >> 2) & RED_AND_BLUE) << 8);
}

function halveDataRow(source: Int32Array, from: number, result: Int32Array, to: number, width: number): void {
  for (let below = from + 2 * width, end = to + width; to < end; to++, from += 2, below += 2) {
    result[to] = meanOfData(source[from], source[from + 1], source[below], source[below + 1]);
  }
}

function halveColorRow(source: Int32Array, from: number, result: Int32Array, to: number, width: number): void {
  const light = lightOf8();
  const samples = sampleOfLight();
  for (let below = from + 2 * width, end = to + width; to < end; to++, from += 2, below += 2) {
    const a = source[from];
    const b = source[from + 1];
    const c = source[below];
    const d = source[below + 1];
    if (a === b && a === c && a === d) {
      result[to] = a;
      continue;
    }
    const alpha = (a >>> 24) + (b >>> 24) + (c >>> 24) + (d >>> 24);
    // Four clear pixels count alike, so that a clear area keeps the colour that was bled into it.
    const floor = alpha === 0 ? 1 : 0;
    const steps = LIGHT_STEPS / (alpha + 4 * floor);
    const weightA = ((a >>> 24) + floor) * steps;
    const weightB = ((b >>> 24) + floor) * steps;
    const weightC = ((c >>> 24) + floor) * steps;
    const weightD = ((d >>> 24) + floor) * steps;
    let mean = ((alpha + 2) >> 2) << 24;
    for (let shift = 0; shift < 24; shift += 8) {
      const top = weightA * light[(a >> shift) & 255] + weightB * light[(b >> shift) & 255];
      const bottom = weightC * light[(c >> shift) & 255] + weightD * light[(d >> shift) & 255];
      mean |= samples[(top + bottom + 0.5) | 0] << shift;
    }
    result[to] = mean;
  }
}

/** The case of `resizeImage` that mip chains spend their time in: 8-bit, with even sides, to half the size. */
export function halve(image: Image8, role: Role): Image8 {
  const [width, height] = [image.width / 2, image.height / 2];
  const source = pixelWords(image);
  const result = new Int32Array(width * height);
  const halveRow = role === 'color' ? halveColorRow : halveDataRow;
  for (let y = 0; y < height; y++) halveRow(source, y * 4 * width, result, y * width, width);
  return { width, height, data: new Uint8Array(result.buffer) };
}
