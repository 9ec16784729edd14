import { LONG_WIDTHS, SAMPLE_RATES, SHORT_WIDTHS } from './standard';

/** A granule is this many samples of one channel, and its spectrum has as many lines. */
export const LINES = 576;
export const MAX_BANDS = 39;

export enum Block {
  Long,
  Start,
  Short,
  Stop,
}

function barkOf(hertz: f64): f64 {
  return (26.81 * hertz) / (1960 + hertz) + (hertz > 5000 ? (hertz - 5000) / 10_000 : 0);
}

/** Terhardt's threshold of hearing, as log2 of energy, with a full-scale sine at 91.5 dB. */
function quietestAt(hertz: f64): f64 {
  const kilohertz = max(hertz, 40) / 1000;
  const dip = 6.5 * Math.exp(-0.6 * (kilohertz - 3.3) * (kilohertz - 3.3));
  return (min(3.64 * kilohertz ** -0.8 - dip + 0.0006 * kilohertz ** 4, 70) - 91.5) / 3.01;
}

/**
 * How a spectrum is cut into bands that share a quantiser step. A short block has three windows:
 * its lines are stored band by band, and each window's share of a band counts as a band of its own.
 */
export class Bands {
  count: i32;
  edges: StaticArray<i32> = new StaticArray<i32>(MAX_BANDS + 1);
  /** For each line as the filter bank makes it, where it is stored. */
  places: StaticArray<u16> = new StaticArray<u16>(LINES);
  /** How many of a band's lines are under the cutoff. */
  heard: StaticArray<i32> = new StaticArray<i32>(MAX_BANDS);
  barks: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);
  /** The threshold of hearing, as log2 of energy for each line. */
  quietest: StaticArray<f32> = new StaticArray<f32>(MAX_BANDS);
  /** The first line of the filter bank's that is dropped. */
  cutoff: i32;

  constructor(
    rateIndex: i32,
    public windows: i32,
    cutoffHertz: f32,
  ) {
    const perWindow = windows === 1 ? 22 : 13;
    const widths = windows === 1 ? LONG_WIDTHS : SHORT_WIDTHS;
    const lineHertz = (<f64>SAMPLE_RATES[rateIndex] * windows) / (2 * LINES);
    const limit = min(<i32>(cutoffHertz / lineHertz), LINES / windows);
    this.count = perWindow * windows;
    this.cutoff = limit * windows;
    for (let band = 0; band < this.count; band++) {
      const window = band % windows;
      const width = <i32>widths[rateIndex * perWindow + band / windows];
      const first = this.edges[band - window] / windows;
      this.edges[band + 1] = this.edges[band] + width;
      for (let line = 0; line < width; line++) {
        this.places[(first + line) * windows + window] = <u16>(this.edges[band] + line);
      }
      this.heard[band] = max(0, min(width, limit - first));
      const middle = (first + 0.5 * this.heard[band]) * lineHertz;
      const linesPerBark = 1 / (barkOf(middle + lineHertz / windows) - barkOf(middle));
      this.barks[band] = <f32>barkOf(middle);
      this.quietest[band] = <f32>(min(quietestAt(first * lineHertz), quietestAt(middle)) - Math.log2(linesPerBark));
    }
  }
}
