// Settles each frame's noise level and size. A level is log2 of the noise over what the bands are allowed.
import { countFactors } from './factors';
import { Format, Frame } from './frame';
import { countValues } from './huffman';
import { quantise } from './quantise';

const MAX_GRANULE_BITS = 4095;
/** mpg123 reads ahead, and loses its place if that takes it past the frame's end. So a body stops short of it. */
const SPARE_BITS = 32;
const LOWEST_LEVEL: f32 = -24;
const SEARCH_ROUNDS = 6;
const TOLERANCE: f32 = 0.04;
/** A frame gets this share of the bits that it wants beyond its own room, or gives up this share of what it spares. */
const DEMAND_SHARE: f32 = 0.35;
/** The reservoir drifts towards being this full, though no fuller than three frames, at this share for each frame. */
const RESERVE: f32 = 0.8;
const RESERVE_DRIFT: f32 = 0.08;
const LEVEL_DRIFT: f32 = 0.06;

export class RateControl {
  /** With a constant bitrate this follows what recent frames could afford. */
  level: f32;
  private reservoir: i32 = 0;
  /** What is left over when frames are rounded down to whole bytes, times the sample rate. */
  private remainder: i32 = 0;
  private frames: f32 = 0;
  /** The level at which the frame was last quantised. */
  private tried: f32 = 0;

  /** A `bitrateIndex` of 0 keeps the level constant instead. */
  constructor(
    private format: Format,
    private bitrateIndex: i32,
    level: f32,
  ) {
    this.level = level;
  }

  /** Quantises the frame and sets its size. Returns the bytes of its body, with any that must be wasted. */
  settle(frame: Frame): i32 {
    const format = this.format;
    frame.reservoir = this.reservoir;
    if (this.bitrateIndex > 0) this.fitConstant(frame);
    else this.fitVariable(frame);
    let bits = 0;
    for (let index = 0; index < frame.granules.length; index++) {
      countValues(frame.granules[index], true);
      bits += frame.granules[index].bits;
    }
    frame.bitrateIndex = max(1, this.bitrateIndex);
    while (bits > this.bitLimit(frame, frame.bitrateIndex)) frame.bitrateIndex++;
    const available = this.reservoir + format.room(frame.bitrateIndex) + <i32>frame.isPadded;
    this.reservoir = min(available - ((bits + 7) >> 3), format.reservoirLimit(frame.bitrateIndex));
    return available - this.reservoir;
  }

  private bitLimit(frame: Frame, bitrateIndex: i32): i32 {
    return max(0, 8 * (this.reservoir + this.format.room(bitrateIndex) + <i32>frame.isPadded) - SPARE_BITS);
  }

  private fitVariable(frame: Frame): void {
    const limit = this.bitLimit(frame, this.format.topBitrateIndex);
    const bits = this.bitsAt(frame, this.level);
    if (bits > limit) this.search(frame, bits, <f32>limit * 0.95, limit);
  }

  private fitConstant(frame: Frame): void {
    const format = this.format;
    this.remainder += format.scaledSize(this.bitrateIndex) % format.sampleRate;
    frame.isPadded = this.remainder >= format.sampleRate;
    this.remainder %= format.sampleRate;
    const room = <f32>(format.room(this.bitrateIndex) + <i32>frame.isPadded) * 8;
    const saved = <f32>this.reservoir * 8;
    const capacity = <f32>format.reservoirLimit(this.bitrateIndex) * 8;
    // A hard frame draws on the reservoir and an easy one adds to it. It is kept fairly full, for attacks.
    const demand = this.bitsAt(frame, this.level);
    const surplus = saved - min(capacity * RESERVE, room * 3);
    const fair = room + DEMAND_SHARE * (<f32>demand - room) + RESERVE_DRIFT * surplus;
    const most = min(room * 0.97 + saved * 0.9, <f32>(frame.granules.length * MAX_GRANULE_BITS) * 0.95);
    this.search(frame, demand, min(most, max(fair, room + saved - capacity)), this.bitLimit(frame, this.bitrateIndex));
    this.frames++;
    this.level += (this.tried - this.level) * max(LEVEL_DRIFT, 1 / this.frames);
  }

  /** Starting from `bits` at the level last tried, ends with about `target` and never more than `limit`. */
  private search(frame: Frame, bits: i32, target: f32, limit: i32): void {
    let tooFine = -f32.MAX_VALUE;
    let tooCoarse = f32.MAX_VALUE;
    for (let round = 0; round < SEARCH_ROUNDS && abs(<f32>bits - target) > target * TOLERANCE; round++) {
      if (<f32>bits > target) tooFine = this.tried;
      else tooCoarse = this.tried;
      if (tooCoarse === LOWEST_LEVEL) break;
      // Each line that is coded at all loses half a bit for each unit of level.
      let lines = 64;
      for (let index = 0; index < frame.granules.length; index++) {
        lines += (frame.granules[index].pairsEnd + frame.granules[index].quadsEnd) >> 1;
      }
      const guess = this.tried + min<f32>(4, max<f32>(-6, (2 * (<f32>bits - target)) / <f32>lines));
      bits = this.bitsAt(
        frame,
        guess > tooFine && guess < tooCoarse ? max(LOWEST_LEVEL, guess) : (tooFine + tooCoarse) / 2,
      );
    }
    // A level high enough silences every band, which takes no bits.
    for (let step: f32 = 0.1; bits > limit; step *= 1.5) bits = this.bitsAt(frame, this.tried + step);
  }

  private bitsAt(frame: Frame, level: f32): i32 {
    let bits = 0;
    this.tried = level;
    for (let index = 0; index < frame.granules.length; index++) {
      const granule = frame.granules[index];
      // One granule that is too large for its length field gives way by itself, and does not hold back the others.
      for (let own = level; own === level || granule.bits > MAX_GRANULE_BITS; own += 0.5) {
        quantise(granule, own, this.format.isMpeg1);
        countFactors(granule, this.format.isMpeg1);
        countValues(granule, false);
      }
      bits += granule.bits;
    }
    return bits;
  }
}
