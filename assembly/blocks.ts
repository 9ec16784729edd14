// Block encoders for GPU texture formats. The caller copies a band of RGBA rows to `input()`, calls a format's
// function, and finds the band's blocks at `output()`.
//
// Four blocks are encoded at a time, one in each lane of a vector, so the code reads like code for one block with
// `select` in place of `if`. No lane depends on another, and only exact IEEE operations are used, so a block's bytes
// depend on its own pixels alone.
import { encodeBc1, encodeBc1Cutout } from './blocks/bc1';
import { encodeBc4 } from './blocks/bc4';
import { encodeBc7 } from './blocks/bc7';
import { encodeEacAlpha } from './blocks/eac';
import { encodeEtc1 } from './blocks/etc1';
import { ALPHA, GREEN, RED } from './blocks/pixels';
import { cutTiles, INPUT, MAX_BLOCKS, OUTPUT, placeBlocks } from './blocks/tiles';

const FIRST_HALF = 0;
const SECOND_HALF = 8;

export function input(): usize {
  return INPUT;
}

export function output(): usize {
  return OUTPUT;
}

export function maxBlocks(): i32 {
  return MAX_BLOCKS;
}

export function bc1(width: i32, height: i32): void {
  encodeBc1(cutTiles(width, height), FIRST_HALF);
  placeBlocks<u64>();
}

export function bc1a(width: i32, height: i32): void {
  encodeBc1Cutout(cutTiles(width, height));
  placeBlocks<u64>();
}

export function bc3(width: i32, height: i32): void {
  const tiles = cutTiles(width, height);
  encodeBc4(tiles, ALPHA, FIRST_HALF);
  encodeBc1(tiles, SECOND_HALF);
  placeBlocks<v128>();
}

export function bc4(width: i32, height: i32): void {
  encodeBc4(cutTiles(width, height), RED, FIRST_HALF);
  placeBlocks<u64>();
}

export function bc5(width: i32, height: i32): void {
  const tiles = cutTiles(width, height);
  encodeBc4(tiles, RED, FIRST_HALF);
  encodeBc4(tiles, GREEN, SECOND_HALF);
  placeBlocks<v128>();
}

export function bc7(width: i32, height: i32): void {
  encodeBc7(cutTiles(width, height));
  placeBlocks<v128>();
}

export function etc1(width: i32, height: i32): void {
  encodeEtc1(cutTiles(width, height), FIRST_HALF);
  placeBlocks<u64>();
}

export function etc2(width: i32, height: i32): void {
  const tiles = cutTiles(width, height);
  encodeEacAlpha(tiles);
  encodeEtc1(tiles, SECOND_HALF);
  placeBlocks<v128>();
}
