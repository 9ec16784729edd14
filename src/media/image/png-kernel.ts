import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';

type Loop = 'adler32' | 'deflate' | 'filterRows' | 'inflate' | 'packRows' | 'unfilterRows';

/** How far the loops read and write past the end of their data. */
export const SLACK_BYTES = 32;

/** The loops of `assembly/png.ts`. Their memory is free from `start` on. */
export const pngKernel = once(() => {
  const loops = loadKernel<Record<Loop, (...numbers: number[]) => number> & { free: WebAssembly.Global }>('png');
  let memory = Buffer.alloc(0);
  /** All of the memory, grown to reach past `end`. Growing it voids what was returned before. */
  const memoryUpTo = (end: number): Buffer => {
    if (end + SLACK_BYTES > memory.length) memory = Buffer.from(reserveMemory(loops, end + SLACK_BYTES));
    return memory;
  };
  return { loops, start: loops.free.value as number, memoryUpTo };
});
