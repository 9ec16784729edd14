import { LINES } from './bands';
import { HISTORY, SLOT_BYTES, SLOTS, SUBBANDS, splitSlot } from './filter-bank';
import { Listener } from './masking';

const GRANULE_BYTES = SLOTS * SLOT_BYTES;
/** Attacks are looked for in runs of this many slots. */
const RUN = 3;
/** An attack is a run with this many times the energy of the decaying peak of those before it. */
const ATTACK_RATIO: f32 = 4.5;
const DECAY: f32 = 0.8;
const QUIETEST_ATTACK: f32 = 1e-8;
/** Bass swells and fades within a run, so attacks are looked for above this. */
const LOWEST_HERTZ: f32 = 1400;
/** Floating-point sounds may go past full scale. Beyond this they are clipped, so that every line can be coded. */
const HEADROOM: f32 = 16;

/** One channel's recent past. It runs a granule ahead of the one being coded, as a short block needs announcing. */
export class Channel {
  listener: Listener = new Listener();
  /** The slots of the last granule, the present one and the next. */
  slots: usize = changetype<usize>(new StaticArray<f32>(3 * LINES));
  private samples: usize = changetype<usize>(new StaticArray<f32>(HISTORY + LINES));
  private envelope: f32 = 0;
  private lowestSubband: i32;

  constructor(sampleRate: i32) {
    this.lowestSubband = <i32>nearest((LOWEST_HERTZ * 2 * <f32>SUBBANDS) / <f32>sampleRate);
  }

  /** Takes in the next granule's samples. True if it should be a short block. */
  advance(input: usize): bool {
    memory.copy(this.samples, this.samples + LINES * 4, HISTORY * 4);
    for (let at: usize = 0; at < <usize>LINES * 4; at += 16) {
      const given = v128.load(input + at);
      const clipped = f32x4.pmin(f32x4.splat(HEADROOM), f32x4.pmax(f32x4.splat(-HEADROOM), given));
      v128.store(this.samples + HISTORY * 4 + at, v128.and(clipped, f32x4.eq(given, given)));
    }
    memory.copy(this.slots, this.slots + GRANULE_BYTES, 2 * GRANULE_BYTES);
    for (let slot = 0; slot < SLOTS; slot++) {
      splitSlot(this.slots + 2 * GRANULE_BYTES + slot * SLOT_BYTES, this.samples + slot * SLOT_BYTES, <bool>(slot & 1));
    }
    // The next granule's window spans these slots and the present ones. Short windows would cover its middle.
    let hasAttack = false;
    for (let slot = SLOTS + SLOTS / 2; slot < 2 * SLOTS + SLOTS / 2; slot += RUN) {
      const energy = this.energyOfRun(slot);
      if (energy > ATTACK_RATIO * this.envelope + QUIETEST_ATTACK) hasAttack = true;
      this.envelope = max(energy, this.envelope * DECAY);
    }
    return hasAttack;
  }

  private energyOfRun(first: i32): f32 {
    let energy: f32 = 0;
    for (let slot = first; slot < first + RUN; slot++) {
      for (let subband = this.lowestSubband; subband < SUBBANDS; subband++) {
        const sample = load<f32>(this.slots + slot * SLOT_BYTES + (subband << 2));
        energy += sample * sample;
      }
    }
    return energy;
  }
}
