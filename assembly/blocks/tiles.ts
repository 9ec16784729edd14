// A tile is a block's 16 pixels, side by side in memory. A run of equal blocks shares one tile and is encoded once,
// which makes the empty parts of an atlas nearly free.

/** One row of blocks of the widest texture, and small enough to stay in the processor's cache. */
export const MAX_BLOCKS = 4096;

export const INPUT = heap.alloc(MAX_BLOCKS * 64);
export const OUTPUT = heap.alloc(MAX_BLOCKS * 16);

// Encoders work in fours, so they may run over the last tile by up to three.
const TILES = heap.alloc((MAX_BLOCKS + 3) * 64);
const ENCODED = heap.alloc((MAX_BLOCKS + 3) * 16);
const tileOfBlock = new StaticArray<u16>(MAX_BLOCKS);
let blockCount = 0;

export function tileAt(tile: i32): usize {
  return TILES + tile * 64;
}

/** Where a tile's encoded block goes. */
export function encodedAt(tile: i32): usize {
  return ENCODED + tile * 16;
}

/** Stores half a block, given as two words in each lane, for four tiles from `first` on. */
export function storeHalves(first: i32, half: i32, word0: v128, word1: v128): void {
  const front = v128.shuffle<i32>(word0, word1, 0, 4, 1, 5);
  const back = v128.shuffle<i32>(word0, word1, 2, 6, 3, 7);
  v128.store_lane<i64>(encodedAt(first) + half, front, 0);
  v128.store_lane<i64>(encodedAt(first + 1) + half, front, 1);
  v128.store_lane<i64>(encodedAt(first + 2) + half, back, 0);
  v128.store_lane<i64>(encodedAt(first + 3) + half, back, 1);
}

/** A block that hangs over the image's edge repeats the last row and column. */
function copyEdgeBlock(to: usize, left: i32, top: i32, width: i32, height: i32): void {
  for (let pixel = 0; pixel < 16; pixel++) {
    const x = min(left + (pixel & 3), width - 1);
    const y = min(top + (pixel >> 2), height - 1);
    store<u32>(to + pixel * 4, load<u32>(INPUT + (y * width + x) * 4));
  }
}

/** Cuts the input into tiles, and returns how many there are. */
export function cutTiles(width: i32, height: i32): i32 {
  const stride = width * 4;
  let tiles = 0;
  let blocks = 0;
  for (let top = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4) {
      const to = tileAt(tiles);
      if (left + 4 > width || top + 4 > height) {
        copyEdgeBlock(to, left, top, width, height);
        tiles++;
      } else {
        const from = INPUT + top * stride + left * 4;
        const row0 = v128.load(from);
        const row1 = v128.load(from + stride);
        const row2 = v128.load(from + 2 * stride);
        const row3 = v128.load(from + 3 * stride);
        v128.store(to, row0);
        v128.store(to, row1, 16);
        v128.store(to, row2, 32);
        v128.store(to, row3, 48);
        const last = to - 64;
        const upperChange = v128.or(v128.xor(row0, v128.load(last)), v128.xor(row1, v128.load(last, 16)));
        const lowerChange = v128.or(v128.xor(row2, v128.load(last, 32)), v128.xor(row3, v128.load(last, 48)));
        tiles += i32(tiles === 0) | i32(v128.any_true(v128.or(upperChange, lowerChange)));
      }
      tileOfBlock[blocks++] = u16(tiles - 1);
    }
  }
  blockCount = blocks;
  return tiles;
}

/** Gives each block of the output its tile's encoding. `Block` is a type of a block's size. */
export function placeBlocks<Block>(): void {
  for (let block = 0; block < blockCount; block++) {
    store<Block>(OUTPUT + block * sizeof<Block>(), load<Block>(encodedAt(tileOfBlock[block])));
  }
}
