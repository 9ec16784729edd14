import { bitsIn, exhausted, expect, read, readIndex } from './bits';
import { Codebook } from './codebook';

export const MAX_POINTS = 65;
/** Marks a point that lies on the line between its neighbours, and so is not drawn to. */
const IMPLIED = 0x8000;
/** The 256 heights are evenly spaced in decibels, from this gain up to 1. */
const LOWEST_GAIN = 1.0649863e-7;

const gains = memory.data(256 * 4);
for (let height = 0; height < 256; height++) {
  store<f32>(gains + height * 4, <f32>Math.exp((Math.log(LOWEST_GAIN) * (255 - height)) / 255));
}

/** How a run of points is coded: an entry of `chooser` picks the book for each. */
class PointClass {
  points: i32 = 0;
  choiceBits: i32 = 0;
  chooser: Codebook | null = null;
  books: StaticArray<Codebook | null> = new StaticArray<Codebook | null>(8);

  constructor(books: StaticArray<Codebook>) {
    this.points = read(3) + 1;
    this.choiceBits = read(2);
    if (this.choiceBits > 0) this.chooser = books[readIndex(8, books.length)];
    for (let choice = 0; choice < 1 << this.choiceBits; choice++) {
      const book = readIndex(8, books.length + 1) - 1;
      if (book >= 0) this.books[choice] = books[book];
    }
  }
}

/** Multiplies the bins from `x0` up to `x1` by the gains along a line, rounded as the specification's is. */
function applyLine(spectrum: StaticArray<f32>, size: i32, x0: i32, y0: i32, x1: i32, y1: i32): void {
  const run = x1 - x0;
  const wholeStep = (y1 - y0) / run;
  const partStep = abs((y1 - y0) % run);
  const direction = y1 < y0 ? -1 : 1;
  for (let x = x0, y = y0, error = 0; x < min(x1, size); x++) {
    spectrum[x] *= load<f32>(gains + (y << 2));
    error += partStep;
    const carry = error >= run;
    error -= select(run, 0, carry);
    y += wholeStep + select(direction, 0, carry);
  }
}

/** The outline of a spectrum, as straight lines between points: floor type 1. */
export class Floor {
  private runs: StaticArray<PointClass> = new StaticArray<PointClass>(read(5));
  private multiplier: i32 = 0;
  private count: i32 = 2;
  private xs: StaticArray<i32> = new StaticArray<i32>(MAX_POINTS);
  /** The points from left to right. */
  private order: StaticArray<i32> = new StaticArray<i32>(MAX_POINTS);
  /** For each point, the nearest on either side among those coded before it. */
  private lefts: StaticArray<i32> = new StaticArray<i32>(MAX_POINTS);
  private rights: StaticArray<i32> = new StaticArray<i32>(MAX_POINTS);

  constructor(books: StaticArray<Codebook>) {
    const classOfRun = new StaticArray<i32>(this.runs.length);
    let classCount = 0;
    for (let run = 0; run < this.runs.length; run++) {
      classOfRun[run] = read(4);
      classCount = max(classCount, classOfRun[run] + 1);
    }
    const classes = new StaticArray<PointClass>(classCount);
    for (let index = 0; index < classCount; index++) classes[index] = new PointClass(books);
    this.multiplier = read(2) + 1;
    const xBits = read(4);
    this.xs[1] = 1 << xBits;
    this.order[1] = 1;
    for (let run = 0; run < this.runs.length; run++) {
      this.runs[run] = classes[classOfRun[run]];
      for (let point = 0; point < this.runs[run].points; point++) this.addPoint(read(xBits));
    }
  }

  private addPoint(x: i32): void {
    const point = this.count++;
    expect(point < MAX_POINTS);
    const order = this.order;
    let place = point;
    for (; this.xs[order[place - 1]] > x; place--) order[place] = order[place - 1];
    expect(this.xs[order[place - 1]] !== x);
    order[place] = point;
    this.xs[point] = x;
    this.lefts[point] = order[place - 1];
    this.rights[point] = order[place + 1];
  }

  /** Reads a channel's heights. False if the channel is silent in this packet. */
  readHeights(heights: StaticArray<i32>): bool {
    if (!read(1)) return false;
    const range = 255 / this.multiplier + 1;
    heights[0] = read(bitsIn(range - 1));
    heights[1] = read(bitsIn(range - 1));
    for (let run = 0, point = 2; run < this.runs.length; run++) {
      const kind = this.runs[run];
      const chooser = kind.chooser;
      let choices = chooser ? chooser.next() : 0;
      for (const runEnd = point + kind.points; point < runEnd; point++, choices >>= kind.choiceBits) {
        const book = kind.books[choices & ((1 << kind.choiceBits) - 1)];
        heights[point] = book ? book.next() : 0;
      }
    }
    if (exhausted()) return false;
    for (let point = 2; point < this.count; point++) this.resolveHeight(heights, point, range);
    return true;
  }

  /** A point is coded as steps from the line between its neighbours: down and up by turns, while both have room. */
  private resolveHeight(heights: StaticArray<i32>, point: i32, range: i32): void {
    const xs = this.xs;
    const left = this.lefts[point];
    const right = this.rights[point];
    const leftY = heights[left] & ~IMPLIED;
    const rightY = heights[right] & ~IMPLIED;
    const predicted = leftY + ((rightY - leftY) * (xs[point] - xs[left])) / (xs[right] - xs[left]);
    const code = heights[point];
    if (code === 0) {
      heights[point] = predicted | IMPLIED;
      return;
    }
    heights[left] = leftY;
    heights[right] = rightY;
    const roomAbove = range - predicted;
    let height = predicted + (code & 1 ? -((code + 1) >> 1) : code >> 1);
    if (code >= 2 * min(roomAbove, predicted)) height = roomAbove > predicted ? code : range - code - 1;
    heights[point] = height & (IMPLIED - 1);
  }

  apply(heights: StaticArray<i32>, spectrum: StaticArray<f32>, size: i32): void {
    let x = 0;
    let y = min(255, heights[0] * this.multiplier);
    for (let place = 1; place < this.count; place++) {
      const point = this.order[place];
      if (heights[point] & IMPLIED) continue;
      const nextY = min(255, heights[point] * this.multiplier);
      applyLine(spectrum, size, x, y, this.xs[point], nextY);
      x = this.xs[point];
      y = nextY;
    }
    if (x < size) applyLine(spectrum, size, x, y, size, y);
  }
}
