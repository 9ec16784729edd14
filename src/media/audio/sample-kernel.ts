import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';

interface SampleKernel {
  addScaled(target: number, source: number, count: number, weight: number): void;
  designFilter(target: number, taps: number, offset: number, cutoff: number, beta: number): void;
  convolve(...values: number[]): void;
}

/** The kernel's own constants lie below this. */
const FIRST_FREE = 4096;

export const sampleKernel = once(() => loadKernel<SampleKernel>('samples'));

/** Room for `count` floats in the kernel's memory. Every call gives the same place. */
export function sampleSpace(count: number): Float32Array {
  return new Float32Array(reserveMemory(sampleKernel(), FIRST_FREE + 4 * count), FIRST_FREE, count);
}
