// Spectra to samples: the filter bank, backwards.
import { Block, LINES } from './bands';
import { mdct, mixRows, SLOT_BYTES, SLOTS, SUBBANDS, TAPS, tapAt, turnAliases, unmirror } from './filter-bank';
import { Granule } from './granule';

/** A slot becomes this many bytes of phases, and each output sample draws on those of sixteen slots. */
const PHASES_BYTES = 2 * SLOT_BYTES;
const PAST_BYTES = 15 * PHASES_BYTES;

const taps = memory.data(TAPS * 4, 16);
/** For the first 32 phases and for the rest: each subband's share in each. */
const demodulation = memory.data(2 * SUBBANDS * SLOT_BYTES, 16);
/** For each block type and slot, the weights of the lines. */
const inverseMdct = memory.data(4 * 36 * SLOTS * 4, 16);

function fillTables(): void {
  for (let age = 0; age < TAPS; age++) store<f32>(taps + age * 4, tapAt(age) * 32);
  for (let at = 0; at < 2 * SUBBANDS * SUBBANDS; at++) {
    const phase = (at >> 10) * 32 + (at & 31);
    store<f32>(demodulation + at * 4, <f32>Math.cos((Math.PI / 64) * (phase + 16) * (2 * ((at >> 5) & 31) + 1)));
  }
  for (let at = 0; at < 4 * 36 * SLOTS; at++) {
    const block = at / (36 * SLOTS);
    const forward = load<f32>(mdct + ((block * SLOTS + (at % SLOTS)) * 36 + ((at / SLOTS) % 36)) * 4);
    store<f32>(inverseMdct + at * 4, forward * (block === Block.Short ? 3 : 9));
  }
}
fillTables();

/** Makes 32 samples from the phases of the slot at `newest` and of those before it. */
function joinSlot(output: usize, newest: usize): void {
  for (let at: usize = 0; at < 128; at += 16) {
    let sum = f32x4.splat(0);
    for (let age = 0; age < 16; age++) {
      const phases = v128.load(newest - age * PHASES_BYTES + (age & 1) * SLOT_BYTES + at);
      sum = f32x4.add(sum, f32x4.mul(phases, v128.load(taps + age * SLOT_BYTES + at)));
    }
    v128.store(output + at, sum);
  }
}

/** What one channel's earlier granules leave to the next. */
export class Synthesiser {
  private overlap: usize = changetype<usize>(new StaticArray<f32>(LINES));
  private phases: usize = changetype<usize>(new StaticArray<u8>(PAST_BYTES + SLOTS * PHASES_BYTES));

  run(output: usize, granule: Granule): void {
    const rows = memory.data(SLOTS * SLOT_BYTES, 16);
    const subbands = memory.data(SLOT_BYTES, 16);
    const places = granule.bands.places;
    for (let line = 0, column = rows; line < LINES; column += 4) {
      for (let at = column; at < column + SLOTS * SLOT_BYTES; at += SLOT_BYTES, line++) {
        store<f32>(at, granule.spectrum[places[line]]);
      }
    }
    if (granule.block !== Block.Short) turnAliases(rows, -1);
    memory.copy(this.phases, this.phases + SLOTS * PHASES_BYTES, PAST_BYTES);
    for (let slot = 0; slot < SLOTS; slot++) {
      const weights = inverseMdct + (granule.block * 36 + slot) * SLOTS * 4;
      const overlap = this.overlap + slot * SLOT_BYTES;
      mixRows(subbands, rows, weights, SLOTS);
      for (let at: usize = 0; at < 128; at += 16) {
        v128.store(subbands + at, f32x4.add(v128.load(subbands + at), v128.load(overlap + at)));
      }
      mixRows(overlap, rows, weights + SLOTS * SLOTS * 4, SLOTS);
      if (slot & 1) unmirror(subbands);
      const newest = this.phases + PAST_BYTES + slot * PHASES_BYTES;
      mixRows(newest, demodulation, subbands, SUBBANDS);
      mixRows(newest + SLOT_BYTES, demodulation + SUBBANDS * SLOT_BYTES, subbands, SUBBANDS);
      joinSlot(output + slot * SLOT_BYTES, newest);
    }
  }
}
