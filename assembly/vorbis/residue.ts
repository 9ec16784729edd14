import { expect, read, readIndex } from './bits';
import { Codebook } from './codebook';

const PASSES = 8;
/** Residue types: a vector's values lie far apart; side by side; or side by side with the channels interleaved. */
const STRIDED = 0;
const INTERLEAVED = 2;

/** Adds the packet's next vectors to the `size` floats at `target`. False at the end of the packet. */
function addVectors(book: Codebook, target: usize, size: i32, isStrided: bool): bool {
  const vectorBytes = (<usize>book.dimensions) << 2;
  const count = isStrided ? size / book.dimensions : (size + book.dimensions - 1) / book.dimensions;
  const valueStep: usize = <usize>(isStrided ? count << 2 : 4);
  const vectorStep: usize = isStrided ? 4 : vectorBytes;
  const end = target + ((<usize>size) << 2);
  for (let index = 0; index < count; index++, target += vectorStep) {
    const entry = book.next();
    if (entry < 0) return false;
    let value = book.vectors + <usize>entry * vectorBytes;
    const vectorEnd = value + vectorBytes;
    for (let at = target; value < vectorEnd && at < end; at += valueStep, value += 4) {
      store<f32>(at, load<f32>(at) + load<f32>(value));
    }
  }
  return true;
}

/** The fine detail of spectra, in partitions. Each has a class, which names a book for each of several passes. */
export class Residue {
  private kind: i32 = read(16);
  private begin: i32 = read(24);
  end: i32 = read(24);
  private partitionSize: i32 = read(24) + 1;
  private classCount: i32 = read(6) + 1;
  private classBook: Codebook;
  private books: StaticArray<Codebook | null> = new StaticArray<Codebook | null>(64 * PASSES);
  private passes: i32 = 1;

  constructor(books: StaticArray<Codebook>) {
    this.classBook = books[readIndex(8, books.length)];
    expect(this.kind <= INTERLEAVED);
    const passMasks = new StaticArray<i32>(this.classCount);
    for (let index = 0; index < this.classCount; index++) {
      passMasks[index] = read(3);
      if (read(1)) passMasks[index] |= read(5) << 3;
    }
    for (let slot = 0; slot < this.classCount * PASSES; slot++) {
      const pass = slot % PASSES;
      if (!((passMasks[slot / PASSES] >> pass) & 1)) continue;
      const book = books[readIndex(8, books.length)];
      expect(book.vectors !== 0);
      this.books[slot] = book;
      this.passes = max(this.passes, pass + 1);
    }
  }

  get isInterleaved(): bool {
    return this.kind === INTERLEAVED;
  }

  /** Adds to the first `count` of `targets`, which have `size` floats each. `classes` has a byte for every float. */
  add(targets: StaticArray<StaticArray<f32>>, count: i32, size: i32, classes: StaticArray<u8>): void {
    const partitions = (min(this.end, size) - this.begin) / this.partitionSize;
    const perEntry = this.classBook.dimensions;
    for (let pass = 0; pass < this.passes; pass++) {
      for (let partition = 0; partition < partitions; partition++) {
        if (pass === 0 && partition % perEntry === 0 && !this.readClasses(classes, count, partition, partitions))
          return;
        const offset = (<usize>(this.begin + partition * this.partitionSize)) << 2;
        for (let index = 0; index < count; index++) {
          const book = this.books[<i32>classes[partition * count + index] * PASSES + pass];
          const target = changetype<usize>(targets[index]) + offset;
          if (book && !addVectors(book, target, this.partitionSize, this.kind === STRIDED)) return;
        }
      }
    }
  }

  /** One entry for each target gives the classes of several partitions, as its digits. */
  private readClasses(classes: StaticArray<u8>, count: i32, first: i32, partitions: i32): bool {
    for (let index = 0; index < count; index++) {
      let digits = this.classBook.next();
      if (digits < 0) return false;
      // An entry has no more than 24 digits that are not zero.
      for (let partition = first + this.classBook.dimensions - 1; partition >= first; partition--) {
        if (digits === 0) partition = min(partition, partitions - 1);
        if (partition < partitions) classes[partition * count + index] = <u8>(digits % this.classCount);
        digits = this.classCount > 1 ? digits / this.classCount : 0;
      }
    }
    return true;
  }
}
