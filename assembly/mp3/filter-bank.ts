// Samples to spectra: a polyphase filter makes 32 subbands, and an MDCT splits each into 18 lines.
// A slot is one sample of every subband.
import { Bands, Block, LINES } from './bands';
import { PROTOTYPE } from './standard';

export const SLOTS = 18;
export const SUBBANDS = 32;
export const SLOT_BYTES = SUBBANDS * 4;
/** The filter reaches this many samples back from a granule's first. */
export const HISTORY = 480;
export const TAPS = 512;
const ALIAS_COEFFICIENTS: StaticArray<f64> = [-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037];

const taps = memory.data(TAPS * 4, 16);
const modulation = memory.data(SUBBANDS * SLOT_BYTES, 16);
/** For each block type and line, the weights of two granules' slots, with the window multiplied in. */
export const mdct = memory.data(4 * SLOTS * 2 * SLOTS * 4, 16);
const aliasTurns = memory.data(8 * 8);

function windowAt(block: Block, slot: i32): f64 {
  if (block === Block.Stop) return windowAt(Block.Start, 35 - slot);
  if (block === Block.Long || slot < 18) return Math.sin((Math.PI / 36) * (slot + 0.5));
  return slot < 24 ? 1 : slot < 30 ? Math.sin((Math.PI / 12) * (slot - 17.5)) : 0;
}

function mdctWeight(block: Block, line: i32, slot: i32): f64 {
  if (block !== Block.Short) {
    return (windowAt(block, slot) * Math.cos((Math.PI / 72) * (2 * slot + 19) * (2 * line + 1))) / 9;
  }
  const within = slot - 6 - 6 * (line % 3);
  if (within < 0 || within >= 12) return 0;
  const window = Math.sin((Math.PI / 12) * (within + 0.5));
  return (window * Math.cos((Math.PI / 24) * (2 * within + 7) * (2 * (line / 3) + 1))) / 3;
}

/** The prototype, with the sign that its cosine takes on every 64 samples. */
export function tapAt(age: i32): f32 {
  const tap = <f32>PROTOTYPE[min(age, TAPS - age)] / <f32>(1 << 21);
  return age & 64 ? -tap : tap;
}

function fillTables(): void {
  for (let age = 0; age < TAPS; age++) store<f32>(taps + (TAPS - 1 - age) * 4, tapAt(age));
  for (let at = 0; at < SUBBANDS * SUBBANDS; at++) {
    store<f32>(modulation + at * 4, <f32>Math.cos((Math.PI / 64) * (2 * (at & 31) + 1) * (at >> 5)));
  }
  for (let at = 0; at < 4 * SLOTS * 36; at++) {
    store<f32>(mdct + at * 4, <f32>mdctWeight(at / (SLOTS * 36), (at / 36) % SLOTS, at % 36));
  }
  for (let index = 0; index < 8; index++) {
    const coefficient = ALIAS_COEFFICIENTS[index];
    const cos = 1 / Math.sqrt(1 + coefficient * coefficient);
    store<f32>(aliasTurns + index * 8, <f32>cos);
    store<f32>(aliasTurns + index * 8, <f32>(coefficient * cos), 4);
  }
}
fillTables();

/** The weighted sum of `count` rows of 32 floats. */
export function mixRows(target: usize, rows: usize, weights: usize, count: i32): void {
  for (let half: usize = 0; half < 128; half += 64) {
    let first = f32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let index = 0, row = rows + half; index < count; index++, row += SLOT_BYTES) {
      const weight = v128.load32_splat(weights + (index << 2));
      first = f32x4.add(first, f32x4.mul(weight, v128.load(row)));
      second = f32x4.add(second, f32x4.mul(weight, v128.load(row, 16)));
      third = f32x4.add(third, f32x4.mul(weight, v128.load(row, 32)));
      fourth = f32x4.add(fourth, f32x4.mul(weight, v128.load(row, 48)));
    }
    v128.store(target + half, first);
    v128.store(target + half, second, 16);
    v128.store(target + half, third, 32);
    v128.store(target + half, fourth, 48);
  }
}

/** Odd subbands are mirrored in frequency, which negating them in odd slots undoes. */
export function unmirror(slot: usize): void {
  for (let at: usize = 0; at < 128; at += 16) {
    v128.store(slot + at, f32x4.mul(v128.load(slot + at), f32x4(1, -1, 1, -1)));
  }
}

/** Makes a slot from the 512 samples that end with its own. */
export function splitSlot(target: usize, samples: usize, isOdd: bool): void {
  const sums = memory.data(64 * 4, 16);
  const folded = memory.data(SLOT_BYTES, 16);
  for (let phase: usize = 0; phase < 256; phase += 16) {
    let sum = f32x4.splat(0);
    for (let at = phase; at < <usize>TAPS * 4; at += 256) {
      sum = f32x4.add(sum, f32x4.mul(v128.load(samples + at), v128.load(taps + at)));
    }
    v128.store(sums + phase, sum);
  }
  // The cosines are even about phase 47 and odd about phase 15, so the 64 sums fold into 32.
  for (let at: usize = 0; at < 64; at += 4) {
    const evenMirror: f32 = at ? load<f32>(sums + 47 * 4 + at) : 0;
    const oddMirror = at ? -load<f32>(sums + at - 4) : load<f32>(sums + 63 * 4);
    store<f32>(folded + at, load<f32>(sums + 47 * 4 - at) + evenMirror);
    store<f32>(folded + at, load<f32>(sums + 31 * 4 - at) + oddMirror, 64);
  }
  mixRows(target, modulation, folded, SUBBANDS);
  if (isOdd) unmirror(target);
}

/** Turns the lines on either side of each edge between subbands, to cancel their aliases (1) or bring them back (-1). */
export function turnAliases(rows: usize, direction: f32): void {
  for (let index = 0; index < 8; index++) {
    const cos = load<f32>(aliasTurns + index * 8);
    const sin = direction * load<f32>(aliasTurns + index * 8, 4);
    const below = rows + (SLOTS - 1 - index) * SLOT_BYTES;
    const above = rows + index * SLOT_BYTES + 4;
    for (let at: usize = 0; at < 31 * 4; at += 4) {
      const lower = load<f32>(below + at);
      const upper = load<f32>(above + at);
      store<f32>(below + at, lower * cos + upper * sin);
      store<f32>(above + at, upper * cos - lower * sin);
    }
  }
}

/** Makes a granule's spectrum from its slots and those of the granule before. */
export function transform(spectrum: StaticArray<f32>, slots: usize, block: Block, bands: Bands): void {
  const rows = memory.data(SLOTS * SLOT_BYTES, 16);
  for (let line = 0; line < SLOTS; line++) {
    mixRows(rows + line * SLOT_BYTES, slots, mdct + (block * SLOTS + line) * 36 * 4, 36);
  }
  if (block !== Block.Short) turnAliases(rows, 1);
  const places = bands.places;
  const cutoff = bands.cutoff;
  for (let line = 0, column = rows; line < LINES; column += 4) {
    for (let at = column; at < column + SLOTS * SLOT_BYTES; at += SLOT_BYTES, line++) {
      spectrum[places[line]] = select<f32>(load<f32>(at), 0, line < cutoff);
    }
  }
}
