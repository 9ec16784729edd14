import { BLOCK_SIZE } from '../kpak-layout.ts';
import { type Coding, encodeSpan, MAX_SPAN_SIZE, type Recipe } from './coding.ts';

/** The usual levels come first. */
const LEVELS: Record<Coding, number[]> = {
  none: [0],
  'kpak-index': [0],
  zstd: [3, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 19, 22, 13, 14, 15, 16, 17, 18, 20, 21],
  deflate: [6, 9, 1, 2, 3, 4, 5, 7, 8],
};
/** After this many searches that found nothing, the pack is taken to come from another compressor. */
const MAX_FAILURES = 3;

async function reproduces(recipe: Recipe, content: Uint8Array, stored: Uint8Array): Promise<boolean> {
  let at = 0;
  for (const piece of await encodeSpan(content, recipe)) {
    if (Buffer.compare(piece, stored.subarray(at, at + piece.length)) !== 0) return false;
    at += piece.length;
  }
  return at === stored.length;
}

/** Returns a function that finds, by trial, how one pack's spans were compressed. No format records its level. */
export function recipeFinder(frameSize = MAX_SPAN_SIZE) {
  let lastLevel = 0;
  let failures = 0;
  return async (coding: Coding, content: Uint8Array, stored: Uint8Array): Promise<Recipe | undefined> => {
    const levels = LEVELS[coding].toSorted((a, b) => Number(b === lastLevel) - Number(a === lastLevel));
    for (const level of failures < MAX_FAILURES ? levels : levels.slice(0, 1)) {
      const recipe = { coding, level, blockSize: coding === 'zstd' ? frameSize : BLOCK_SIZE };
      if (!(await reproduces(recipe, content, stored))) continue;
      lastLevel = level || lastLevel;
      return recipe;
    }
    failures++;
    return undefined;
  };
}
