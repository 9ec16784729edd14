import { bytesOf } from '../../base/bytes.ts';
import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';
import type { Image8, Size } from './image.ts';
import { lightOf8, type Role, sampleOfLight } from './light.ts';

/** A large image goes through the kernel in bands of about this size, since a kernel's memory never shrinks. */
const BAND_BYTES = 2 ** 18;

const halver = once(() => {
  const kernel = loadKernel<{ halveRows(...values: number[]): void }>('halve');
  const tables = Buffer.concat([bytesOf(lightOf8()), sampleOfLight()]);
  new Uint8Array(reserveMemory(kernel, tables.length)).set(tables);
  return { kernel, input: tables.length };
});

export function halfOf({ width, height }: Size): Size {
  return { width: width >> 1 || 1, height: height >> 1 || 1 };
}

/** The case of `resizeImage` that mip chains spend their time in: 8-bit, to `halfOf` the size. */
export function halve(image: Image8, role: Role): Image8 {
  const { kernel, input } = halver();
  const { width, height } = halfOf(image);
  const stride = image.width * 4;
  const bandRows = Math.ceil(BAND_BYTES / (2 * stride));
  const output = input + (2 * bandRows + 1) * stride;
  const memory = new Uint8Array(reserveMemory(kernel, output + bandRows * width * 4));
  const data = Buffer.allocUnsafe(width * height * 4);
  for (let top = 0; top < height; top += bandRows) {
    const bottom = Math.min(height, top + bandRows);
    memory.set(image.data.subarray(2 * top * stride, (2 * bottom + 1) * stride), input);
    kernel.halveRows(input, output, image.width, image.height, top, bottom, Number(role === 'color'));
    data.set(memory.subarray(output, output + (bottom - top) * width * 4), top * width * 4);
  }
  return { width, height, data: bytesOf(data) };
}
