// Deflate (RFC 1951) for the rows of a PNG. zlib files every byte away for matching, which on flat art is most of its
// time. This files only the bytes that differ from the pixel before.
import { finishBlocks, startBlocks } from './blocks';
import { findMatches, findRuns } from './matches';

/**
 * Writes the bytes from `start` up to `end` as blocks at `to`, and returns where they end. They end on a whole byte,
 * and none is marked as the last. `tries` is how many earlier places are tried for each match; with none, only runs
 * of one byte are found. The blocks may be an eighth longer than the bytes, and 32 bytes more are touched after both.
 */
export function deflate(start: usize, end: usize, to: usize, pixelBytes: u32, stride: u32, tries: u32): usize {
  startBlocks(to);
  if (tries > 0) findMatches(start, end, pixelBytes, stride, tries);
  else findRuns(start, end);
  return finishBlocks();
}
