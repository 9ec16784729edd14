import { Bands, Block, LINES } from './bands';
import { Channel } from './channel';
import { transform } from './filter-bank';
import { Format, Frame } from './frame';
import { Granule } from './granule';
import { demandOf, measure, toMidSide } from './masking';

/** Turns samples into the spectra of a frame, and decides its block types and stereo coding. */
export class Analyser {
  private long: Bands;
  private short: Bands;
  private channels: StaticArray<Channel>;
  private separate: StaticArray<Granule>;
  private joined: StaticArray<Granule>;
  /** The channels share one block type, as mid and side must. */
  private block: Block = Block.Long;
  private isNextShort: bool = false;

  constructor(format: Format, cutoffHertz: f32) {
    const count = format.granules * format.channels;
    this.long = new Bands(format.rateIndex, 1, cutoffHertz);
    this.short = new Bands(format.rateIndex, 3, cutoffHertz);
    this.channels = new StaticArray<Channel>(format.channels);
    this.separate = new StaticArray<Granule>(count);
    this.joined = new StaticArray<Granule>(count);
    for (let index = 0; index < format.channels; index++) {
      this.channels[index] = new Channel(format.sampleRate);
    }
    for (let index = 0; index < count; index++) {
      this.separate[index] = new Granule(this.long);
      this.joined[index] = new Granule(this.long);
    }
  }

  /** Takes in the granule after the present one. Each channel's samples are `stride` bytes after the last's. */
  advance(input: usize, stride: usize): void {
    const isShort = this.isNextShort;
    this.isNextShort = false;
    for (let index = 0; index < this.channels.length; index++, input += stride) {
      if (this.channels[index].advance(input)) this.isNextShort = true;
    }
    const wasShort = this.block === Block.Short;
    if (isShort || (wasShort && this.isNextShort)) this.block = Block.Short;
    else this.block = wasShort ? Block.Stop : this.isNextShort ? Block.Start : Block.Long;
  }

  analyse(frame: Frame, input: usize, stride: usize, level: f32): void {
    const count = this.channels.length;
    let saving: f32 = 0;
    for (let first = 0; first < this.separate.length; first += count, input += LINES * 4) {
      this.advance(input, stride);
      for (let index = 0; index < count; index++) {
        const granule = this.separate[first + index];
        granule.block = this.block;
        granule.bands = this.block === Block.Short ? this.short : this.long;
        transform(granule.spectrum, this.channels[index].slots, granule.block, granule.bands);
        measure(granule);
        this.channels[index].listener.allow(granule);
      }
      if (count === 1) continue;
      toMidSide(this.separate[first], this.separate[first + 1], this.joined[first], this.joined[first + 1]);
      for (let index = first; index < first + 2; index++) {
        saving += demandOf(this.separate[index], level) - demandOf(this.joined[index], level);
      }
    }
    frame.isMidSide = saving > 0;
    frame.granules = frame.isMidSide ? this.joined : this.separate;
  }
}
