import { bitsIn, exhausted, expect, read, readIndex } from './bits';
import { Codebook } from './codebook';
import { Floor, MAX_POINTS } from './floor';
import { Mapping, uncouple } from './mapping';
import { Residue } from './residue';
import { overlap, Transform } from './transform';

class Channel {
  heights: StaticArray<i32> = new StaticArray<i32>(MAX_POINTS);
  hasFloor: bool = false;
  hasResidue: bool = false;
  spectrum: StaticArray<f32>;
  /** The last packet's spectrum, transformed. */
  earlier: StaticArray<f32>;

  constructor(size: i32) {
    this.spectrum = new StaticArray<f32>(size);
    this.earlier = new StaticArray<f32>(size);
  }
}

class Mode {
  constructor(
    public transform: Transform,
    public isLong: bool,
    public mapping: Mapping,
  ) {}
}

function clear(values: StaticArray<f32>, count: i32): void {
  memory.fill(changetype<usize>(values), 0, count << 2);
}

export class Stream {
  /** The last packet's samples: a row for each channel, as long as a long block's spectrum. */
  output: usize = 0;
  private modes: StaticArray<Mode> = new StaticArray<Mode>(0);
  private previous: Transform | null = null;
  private channels: StaticArray<Channel>;
  private targets: StaticArray<StaticArray<f32>>;
  private interleaved: StaticArray<f32>;
  private classes: StaticArray<u8>;

  constructor(
    channelCount: i32,
    private short: Transform,
    private long: Transform,
  ) {
    this.channels = new StaticArray<Channel>(channelCount);
    this.targets = new StaticArray<StaticArray<f32>>(channelCount);
    this.interleaved = new StaticArray<f32>(channelCount * long.size);
    this.classes = new StaticArray<u8>(channelCount * long.size);
    this.output = heap.alloc((channelCount * long.size) << 2);
    for (let index = 0; index < channelCount; index++) this.channels[index] = new Channel(long.size);
  }

  /** Reads the setup header, after its signature. False if the stream has floors of type 0. */
  readSetup(): bool {
    const books = new StaticArray<Codebook>(read(8) + 1);
    for (let index = 0, values = 0; index < books.length; index++) {
      books[index] = new Codebook(values);
      values += books[index].entries * books[index].dimensions;
    }
    for (let placeholders = read(6) + 1; placeholders > 0; placeholders--) expect(read(16) === 0);
    const floors = new StaticArray<Floor>(read(6) + 1);
    for (let index = 0; index < floors.length; index++) {
      if (readIndex(16, 2) === 0 && !exhausted()) return false;
      floors[index] = new Floor(books);
    }
    const residues = new StaticArray<Residue>(read(6) + 1);
    for (let index = 0; index < residues.length; index++) residues[index] = new Residue(books);
    const mappings = new StaticArray<Mapping>(read(6) + 1);
    for (let index = 0; index < mappings.length; index++) {
      mappings[index] = new Mapping(this.channels.length, floors, residues);
    }
    this.modes = new StaticArray<Mode>(read(6) + 1);
    for (let index = 0; index < this.modes.length; index++) {
      const isLong = read(1) === 1;
      expect(read(32) === 0);
      this.modes[index] = new Mode(isLong ? this.long : this.short, isLong, mappings[readIndex(8, mappings.length)]);
    }
    expect(read(1) === 1);
    return true;
  }

  /** Decodes an audio packet into `output`, and returns how many frames that gave. The first packet gives none. */
  readAudio(): i32 {
    expect(read(1) === 0);
    const mode = this.modes[readIndex(bitsIn(this.modes.length - 1), this.modes.length)];
    // The sizes of the blocks on either side, which `overlap` learns from the blocks themselves.
    if (mode.isLong) read(2);
    const transform = mode.transform;
    this.readSpectra(mode.mapping, transform.size);
    const previous = this.previous;
    for (let index = 0; index < this.channels.length; index++) {
      const channel = this.channels[index];
      const block = channel.spectrum;
      transform.run(changetype<usize>(block));
      const row = this.output + ((index * this.long.size) << 2);
      if (previous) overlap(row, changetype<usize>(channel.earlier), previous, changetype<usize>(block), transform);
      channel.spectrum = channel.earlier;
      channel.earlier = block;
    }
    this.previous = transform;
    return previous ? (previous.size + transform.size) >> 1 : 0;
  }

  private readSpectra(mapping: Mapping, size: i32): void {
    const channels = this.channels;
    for (let index = 0; index < channels.length; index++) {
      const channel = channels[index];
      channel.hasFloor = mapping.floors[mapping.groupOf[index]].readHeights(channel.heights);
      channel.hasResidue = channel.hasFloor;
      clear(channel.spectrum, size);
    }
    for (let pair = 0; pair < mapping.pairs; pair++) {
      const magnitude = channels[mapping.magnitudes[pair]];
      const angle = channels[mapping.angles[pair]];
      magnitude.hasResidue = angle.hasResidue = magnitude.hasResidue || angle.hasResidue;
    }
    for (let group = 0; group < mapping.groups; group++) this.readResidue(mapping, group, size);
    for (let pair = mapping.pairs - 1; pair >= 0; pair--) {
      const magnitudes = changetype<usize>(channels[mapping.magnitudes[pair]].spectrum);
      uncouple(magnitudes, changetype<usize>(channels[mapping.angles[pair]].spectrum), size);
    }
    for (let index = 0; index < channels.length; index++) {
      const channel = channels[index];
      if (channel.hasFloor) mapping.floors[mapping.groupOf[index]].apply(channel.heights, channel.spectrum, size);
      else clear(channel.spectrum, size);
    }
  }

  private readResidue(mapping: Mapping, group: i32, size: i32): void {
    const residue = mapping.residues[group];
    const targets = this.targets;
    let count = 0;
    let isCoded = false;
    for (let index = 0; index < this.channels.length; index++) {
      const channel = this.channels[index];
      if (mapping.groupOf[index] !== group) continue;
      isCoded = isCoded || channel.hasResidue;
      if (channel.hasResidue || residue.isInterleaved) targets[count++] = channel.spectrum;
    }
    if (!isCoded) return;
    if (!residue.isInterleaved) {
      residue.add(targets, count, size, this.classes);
      return;
    }
    const interleaved = this.interleaved;
    const first = targets[0];
    clear(interleaved, count * size);
    targets[0] = interleaved;
    residue.add(targets, 1, count * size, this.classes);
    targets[0] = first;
    const coded = min(size, residue.end / count + 1);
    for (let index = 0; index < count; index++) {
      const spectrum = targets[index];
      for (let bin = 0; bin < coded; bin++) spectrum[bin] = interleaved[bin * count + index];
    }
  }
}
