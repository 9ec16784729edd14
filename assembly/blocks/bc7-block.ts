// The layout of a BC7 block: mode, partition or rotation, endpoints channel by channel, parity bits, indices.
import { flatTable } from './flat';
import { allInts, select, Vectors } from './lanes';
import { Line, packIndices } from './line';

/** A parity bit is the lowest bit of every channel of one endpoint, or of both ends of a line. */
export enum Parity {
  None,
  PerEndpoint,
  PerLine,
}

@unmanaged
export class Mode {
  constructor(
    public number: i32,
    /** Without the parity bit. */
    public colorBits: i32,
    public alphaBits: i32,
    public parity: Parity,
    public indexBits: i32,
  ) {}
}

const words = changetype<Vectors>(memory.data(5 * 16, 16));
let length = 0;

/** Appends a field to all four blocks. */
export function put(value: v128, bits: i32): void {
  const word = length >> 5;
  const used = length & 31;
  words.set(word, v128.or(words.at(word), i32x4.shl(value, used)));
  if (used + bits > 32) words.set(word + 1, i32x4.shr_u(value, 32 - used));
  length += bits;
}

export function beginBlocks(mode: Mode): void {
  for (let word = 0; word < 4; word++) words.set(word, allInts(0));
  length = 0;
  put(allInts(1 << mode.number), mode.number + 1);
}

/** Appends the endpoints of one line, or of two. */
export function putEndpoints(mode: Mode, first: Line, second: Line | null): void {
  const parityBits = i32(mode.parity !== Parity.None);
  for (let channel = 0; channel < (mode.alphaBits ? 4 : 3); channel++) {
    const bits = channel < 3 ? mode.colorBits : mode.alphaBits;
    put(channelCodes(first, channel, parityBits, bits), 2 * bits);
    if (second) put(channelCodes(second, channel, parityBits, bits), 2 * bits);
  }
  if (!parityBits) return;
  putParity(mode, first);
  if (second) putParity(mode, second);
}

function channelCodes(line: Line, channel: i32, parityBits: i32, bits: i32): v128 {
  const high = i32x4.shr_u(line.high.code.at(channel), parityBits);
  return v128.or(i32x4.shr_u(line.low.code.at(channel), parityBits), i32x4.shl(high, bits));
}

function putParity(mode: Mode, line: Line): void {
  put(v128.and(line.low.code.at(0), allInts(1)), 1);
  if (mode.parity === Parity.PerEndpoint) put(v128.and(line.high.code.at(0), allInts(1)), 1);
}

/**
 * An anchor's index must have a top bit of zero. Where it has not, this reverses the indices and swaps the codes of
 * the channels from `firstChannel` up to `endChannel`.
 */
export function orient<Subset>(
  subset: Subset,
  line: Line,
  firstChannel: i32,
  endChannel: i32,
  indices: Vectors,
  bits: i32,
  anchorIndex: v128,
): void {
  const reversed = i32x4.ge_s(anchorIndex, allInts(1 << (bits - 1)));
  for (let channel = firstChannel; channel < endChannel; channel++) {
    const low = line.low.code.at(channel);
    const high = line.high.code.at(channel);
    line.low.code.set(channel, select(reversed, high, low));
    line.high.code.set(channel, select(reversed, low, high));
  }
  const flip = v128.and(reversed, allInts((1 << bits) - 1));
  for (let pixel = 0; pixel < 16; pixel++) indices.set(pixel, v128.xor(indices.at(pixel), subset.keep(pixel, flip)));
}

/** Appends the 2-bit indices that come before the last ones in modes 4 and 5. */
export function putFirstIndices(indices: Vectors): void {
  put(indices.at(0), 1);
  put(packIndices(indices, 1, 15, 2), 30);
}

const lastIndices = changetype<Vectors>(memory.data(2 * 16, 16));
let lastIndexBits = 0;

/** Gives the indices that end the blocks. `storeBlock` puts them in, since their anchors differ from lane to lane. */
export function endBlocks(indices: Vectors, bits: i32): void {
  lastIndices.set(0, packIndices(indices, 0, 8, bits));
  lastIndices.set(1, packIndices(indices, 8, 8, bits));
  lastIndexBits = bits;
}

function withoutBit(value: u64, bit: i32): u64 {
  const below = (u64(1) << bit) - 1;
  return (value & below) | ((value >> 1) & ~below);
}

function joined(parts: Vectors, first: i32, lane: i32, shift: i32): u64 {
  return u64(parts.lane(first, lane)) | (u64(parts.lane(first + 1, lane)) << shift);
}

/** Stores one lane's block. `secondAnchor` is 0 if there is one subset. */
export function storeBlock(at: usize, lane: i32, secondAnchor: i32): void {
  const bits = lastIndexBits;
  let indices = joined(lastIndices, 0, lane, 8 * bits);
  if (secondAnchor) indices = withoutBit(indices, secondAnchor * bits + bits - 1);
  store<u64>(at, joined(words, 0, lane, 32));
  store<u64>(at + 8, joined(words, 2, lane, 32) | (withoutBit(indices, bits - 1) << (length - 64)));
}

const flat7 = flatTable(7, 21.0 / 64);
/** Index 1 for every pixel. The first has only one bit. */
const FLAT_INDICES: u64 = 0x2aaaaaab;

/** Stores a block of one colour exactly, in mode 5. Mode 6 cannot, as its channels share their lowest bit. */
export function storeFlatBlock(at: usize, rgba: u32): void {
  let front: u64 = 1 << 5;
  for (let channel = 0; channel < 3; channel++) {
    const codes: u64 = flat7[(rgba >> (8 * channel)) & 255];
    front |= ((codes & 255) | ((codes >> 8) << 7)) << (8 + 14 * channel);
  }
  const alphas: u64 = (rgba >> 24) * 0x101;
  store<u64>(at, front | (alphas << 50));
  store<u64>(at + 8, (alphas >> 14) | (FLAT_INDICES << 2));
}
