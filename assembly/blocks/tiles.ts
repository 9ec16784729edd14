// A tile is a block's 16 pixels, side by side in memory. Equal blocks share one tile and are encoded once, which
// makes the empty parts of an atlas and the straight edges of drawn art nearly free.

/** One row of blocks of the widest texture, and small enough to stay in the processor's cache. */
export const MAX_BLOCKS = 4096;

export const INPUT = memory.data(MAX_BLOCKS * 64, 64);
export const OUTPUT = memory.data(MAX_BLOCKS * 16, 64);

// Encoders work in fours, so they may run over the last tile by up to three.
const TILES = memory.data((MAX_BLOCKS + 3) * 64, 64);
const ENCODED = memory.data((MAX_BLOCKS + 3) * 16, 64);
const TILE_OF_BLOCK = memory.data(MAX_BLOCKS * 2);
const HASH_BITS = 12;
const TILE_OF_HASH = memory.data(2 << HASH_BITS);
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

function hashOf(tile: usize): i32 {
  const upper = i32x4.add(v128.load(tile), i32x4.shl(v128.load(tile, 16), 3));
  const lower = i32x4.add(v128.load(tile, 32), i32x4.shl(v128.load(tile, 48), 3));
  const sum = i32x4.add(upper, i32x4.shl(lower, 1));
  const mixed = (i64x2.extract_lane(sum, 0) * 5 + i64x2.extract_lane(sum, 1)) * 0x2545f4914f6cdd1d;
  return i32(mixed >>> (64 - HASH_BITS));
}

function areEqual(a: usize, b: usize): bool {
  const upper = v128.or(v128.xor(v128.load(a), v128.load(b)), v128.xor(v128.load(a, 16), v128.load(b, 16)));
  const lower = v128.or(v128.xor(v128.load(a, 32), v128.load(b, 32)), v128.xor(v128.load(a, 48), v128.load(b, 48)));
  return !v128.any_true(v128.or(upper, lower));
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
      } else {
        const from = INPUT + top * stride + left * 4;
        v128.store(to, v128.load(from));
        v128.store(to, v128.load(from + stride), 16);
        v128.store(to, v128.load(from + 2 * stride), 32);
        v128.store(to, v128.load(from + 3 * stride), 48);
      }
      // The table is never cleared: an entry from an earlier band is out of range, or fails the comparison.
      const slot = TILE_OF_HASH + hashOf(to) * 2;
      let tile = i32(load<u16>(slot));
      if (tile >= tiles || !areEqual(to, tileAt(tile))) {
        tile = tiles++;
        store<u16>(slot, tile);
      }
      store<u16>(TILE_OF_BLOCK + blocks++ * 2, tile);
    }
  }
  blockCount = blocks;
  return tiles;
}

/** Gives each block of the output its tile's encoding. `Block` is a type of a block's size. */
export function placeBlocks<Block>(): void {
  for (let block = 0; block < blockCount; block++) {
    store<Block>(OUTPUT + block * sizeof<Block>(), load<Block>(encodedAt(load<u16>(TILE_OF_BLOCK + block * 2))));
  }
}
