import { bitsIn, expect, read, readIndex } from './bits';
import { Floor } from './floor';
import { Residue } from './residue';

/** Which floor and residue each channel has, and which pairs of channels are coded as magnitude and angle. */
export class Mapping {
  magnitudes: StaticArray<i32> = new StaticArray<i32>(256);
  angles: StaticArray<i32> = new StaticArray<i32>(256);
  pairs: i32 = 0;
  /** Channels of one group share a floor and a residue. */
  groupOf: StaticArray<i32> = new StaticArray<i32>(256);
  groups: i32 = 0;
  floors: StaticArray<Floor> = new StaticArray<Floor>(16);
  residues: StaticArray<Residue> = new StaticArray<Residue>(16);

  constructor(channels: i32, floors: StaticArray<Floor>, residues: StaticArray<Residue>) {
    expect(read(16) === 0);
    this.groups = read(1) ? read(4) + 1 : 1;
    this.pairs = read(1) ? read(8) + 1 : 0;
    for (let pair = 0; pair < this.pairs; pair++) {
      this.magnitudes[pair] = readIndex(bitsIn(channels - 1), channels);
      this.angles[pair] = readIndex(bitsIn(channels - 1), channels);
      expect(this.magnitudes[pair] !== this.angles[pair]);
    }
    expect(read(2) === 0);
    for (let channel = 0; this.groups > 1 && channel < channels; channel++) {
      this.groupOf[channel] = readIndex(4, this.groups);
    }
    for (let group = 0; group < this.groups; group++) {
      read(8); // Unused
      this.floors[group] = floors[readIndex(8, floors.length)];
      this.residues[group] = residues[readIndex(8, residues.length)];
    }
  }
}

/** Turns a magnitude and an angle back into two channels, in place. */
export function uncouple(magnitudes: usize, angles: usize, size: i32): void {
  const zero = f32x4.splat(0);
  for (let at: usize = 0; at < (<usize>size) << 2; at += 16) {
    const magnitude = v128.load(magnitudes + at);
    const angle = v128.load(angles + at);
    const turned = v128.bitselect(angle, f32x4.neg(angle), f32x4.gt(magnitude, zero));
    const keepsFirst = f32x4.gt(angle, zero);
    v128.store(magnitudes + at, f32x4.add(magnitude, v128.andnot(turned, keepsFirst)));
    v128.store(angles + at, f32x4.sub(magnitude, v128.and(turned, keepsFirst)));
  }
}
