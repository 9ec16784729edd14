export { adler32 } from './png/adler';
export { deflate } from './png/deflate';
export { filterRows, packRows, unfilterRows } from './png/filters';
export { inflate } from './png/inflate';

/** Memory from here on is the caller's. */
export const free: usize = __heap_base;
