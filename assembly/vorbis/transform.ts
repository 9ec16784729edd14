// The inverse MDCT. A block's samples are its DCT-IV, unfolded, so only that is computed and `overlap` unfolds it.
// Complex numbers are stored four at a time: four real parts, then four imaginary parts.

const QUAD = 32;

function reversed(values: v128): v128 {
  return v128.shuffle<f32>(values, values, 3, 2, 1, 0);
}

/** `count` points of the unit circle, clockwise from the angle `first`. */
function rotations(count: i32, first: f64, step: f64): usize {
  const table = heap.alloc(count << 3);
  for (let index = 0; index < count; index++) {
    const at = table + (index >> 2) * QUAD + ((index & 3) << 2);
    NativeMath.sincos(first + step * index);
    store<f32>(at, <f32>NativeMath.sincos_cos);
    store<f32>(at, <f32>-NativeMath.sincos_sin, 16);
  }
  return table;
}

function storeRotated(target: usize, real: v128, imaginary: v128, rotation: usize): void {
  const cos = v128.load(rotation);
  const sin = v128.load(rotation, 16);
  v128.store(target, f32x4.sub(f32x4.mul(real, cos), f32x4.mul(imaginary, sin)));
  v128.store(target, f32x4.add(f32x4.mul(real, sin), f32x4.mul(imaginary, cos)), 16);
}

/** Transposes the four vectors that lie `QUAD` bytes apart. */
function transpose(at: usize): void {
  const low01 = v128.shuffle<f32>(v128.load(at), v128.load(at, QUAD), 0, 4, 1, 5);
  const high01 = v128.shuffle<f32>(v128.load(at), v128.load(at, QUAD), 2, 6, 3, 7);
  const low23 = v128.shuffle<f32>(v128.load(at, 2 * QUAD), v128.load(at, 3 * QUAD), 0, 4, 1, 5);
  const high23 = v128.shuffle<f32>(v128.load(at, 2 * QUAD), v128.load(at, 3 * QUAD), 2, 6, 3, 7);
  v128.store(at, v128.shuffle<f64>(low01, low23, 0, 2));
  v128.store(at, v128.shuffle<f64>(low01, low23, 1, 3), QUAD);
  v128.store(at, v128.shuffle<f64>(high01, high23, 0, 2), 2 * QUAD);
  v128.store(at, v128.shuffle<f64>(high01, high23, 1, 3), 3 * QUAD);
}

/** What one block size needs. `size` counts its spectrum's bins, and is half of the block's length. */
export class Transform {
  /** The rising half of the window. */
  slope: StaticArray<f32>;
  private before: usize = 0;
  private after: usize = 0;
  /** For each stage of the FFT, from the widest. */
  private twiddles: StaticArray<usize> = new StaticArray<usize>(16);
  /** Where the FFT leaves each quad. */
  private places: StaticArray<i32>;
  private work: usize = 0;
  private result: usize = 0;

  constructor(public size: i32) {
    this.slope = new StaticArray<f32>(size);
    this.places = new StaticArray<i32>(size >> 3);
    for (let index = 0; index < size; index++) {
      const sine = Math.sin(((index + 0.5) / size) * (Math.PI / 2));
      this.slope[index] = <f32>Math.sin(sine * sine * (Math.PI / 2));
    }
    for (let bit = 1, mirror = size >> 4; mirror > 0; bit <<= 1, mirror >>= 1) {
      for (let index = 0; index < bit; index++) this.places[bit + index] = this.places[index] + mirror * QUAD;
    }
    this.before = rotations(size >> 1, Math.PI / (4 * size), Math.PI / size);
    this.after = rotations(size >> 1, 0, Math.PI / size);
    for (let stage = 0, span = size >> 2; span >= 4; stage++, span >>= 1) {
      this.twiddles[stage] = rotations(span, 0, Math.PI / span);
    }
    this.work = heap.alloc(size << 2);
    this.result = heap.alloc(size << 2);
  }

  /** The DCT-IV of `size` floats, in place, through a complex FFT of half as many points. */
  run(values: usize): void {
    const bytes = (<usize>this.size) << 2;
    for (let at: usize = 0; at < bytes; at += QUAD) {
      const mirror = values + bytes - QUAD - at;
      const evens = v128.shuffle<f32>(v128.load(values + at), v128.load(values + at, 16), 0, 2, 4, 6);
      const odds = v128.shuffle<f32>(v128.load(mirror), v128.load(mirror, 16), 7, 5, 3, 1);
      storeRotated(this.work + at, evens, odds, this.before + at);
    }
    for (let stage = 0, span = bytes >> 1; span >= <usize>QUAD; stage++, span >>= 1) this.butterflies(span, stage);
    for (let quad = 0; quad < this.size >> 3; quad += 4) this.finishQuads(quad);
    for (let at: usize = 0; at < bytes; at += QUAD) {
      const evens = v128.load(this.result + at);
      const odds = f32x4.neg(v128.load(this.result + bytes - QUAD - at, 16));
      v128.store(values + at, v128.shuffle<f32>(evens, odds, 0, 7, 1, 6));
      v128.store(values + at, v128.shuffle<f32>(evens, odds, 2, 5, 3, 4), 16);
    }
  }

  private butterflies(span: usize, stage: i32): void {
    const twiddles = this.twiddles[stage];
    const end = this.work + ((<usize>this.size) << 2);
    for (let group = this.work; group < end; group += 2 * span) {
      for (let at: usize = 0; at < span; at += QUAD) {
        const low = group + at;
        const high = low + span;
        const real = f32x4.sub(v128.load(low), v128.load(high));
        const imaginary = f32x4.sub(v128.load(low, 16), v128.load(high, 16));
        v128.store(low, f32x4.add(v128.load(low), v128.load(high)));
        v128.store(low, f32x4.add(v128.load(low, 16), v128.load(high, 16)), 16);
        storeRotated(high, real, imaginary, twiddles + at);
      }
    }
  }

  /** The FFT's last two stages lie within a quad, so four quads are transposed and finished together. */
  private finishQuads(first: i32): void {
    const rows = memory.data(4 * QUAD, 16);
    for (let row = 0; row < 4; row++) {
      const quad = this.work + this.places[first + row];
      v128.store(rows + row * QUAD, v128.load(quad));
      v128.store(rows + row * QUAD, v128.load(quad, 16), 16);
    }
    transpose(rows);
    transpose(rows + 16);
    const quarter = <usize>this.size;
    for (let odd = 0, at = (<usize>first) << 3; odd < 2; odd++, at += quarter) {
      const sign = f32x4.splat(odd ? -1 : 1);
      const real02 = f32x4.add(v128.load(rows), f32x4.mul(sign, v128.load(rows, 2 * QUAD)));
      const imaginary02 = f32x4.add(v128.load(rows, 16), f32x4.mul(sign, v128.load(rows, 2 * QUAD + 16)));
      const real13 = f32x4.add(v128.load(rows, QUAD), f32x4.mul(sign, v128.load(rows, 3 * QUAD)));
      const imaginary13 = f32x4.add(v128.load(rows, QUAD + 16), f32x4.mul(sign, v128.load(rows, 3 * QUAD + 16)));
      // The odd outputs take this term a quarter turn on.
      const real = odd ? imaginary13 : real13;
      const imaginary = odd ? f32x4.neg(real13) : imaginary13;
      const opposite = at + 2 * quarter;
      storeRotated(this.result + at, f32x4.add(real02, real), f32x4.add(imaginary02, imaginary), this.after + at);
      storeRotated(
        this.result + opposite,
        f32x4.sub(real02, real),
        f32x4.sub(imaginary02, imaginary),
        this.after + opposite,
      );
    }
  }
}

/**
 * Writes the samples from the middle of one block to the middle of the next, given their transformed spectra.
 * The two cross-fade over the length of the shorter, on either side of the seam.
 */
export function overlap(output: usize, earlier: usize, from: Transform, later: usize, to: Transform): void {
  const before = (<usize>from.size) << 1;
  const after = (<usize>to.size) << 1;
  const fade = min(before, after);
  const middle = changetype<usize>((before < after ? from : to).slope) + fade;
  const seam = output + before;
  const last = later + 2 * after - 16;
  for (let at: usize = 0; at < fade; at += 16) {
    const leaving = f32x4.neg(v128.load(earlier + at));
    const coming = reversed(v128.load(last - at));
    const loud = v128.load(middle + at);
    const soft = reversed(v128.load(middle - 16 - at));
    v128.store(seam - 16 - at, reversed(f32x4.add(f32x4.mul(leaving, loud), f32x4.mul(coming, soft))));
    v128.store(seam + at, f32x4.sub(f32x4.mul(leaving, soft), f32x4.mul(coming, loud)));
  }
  for (let at = fade; at < before; at += 16) v128.store(seam - 16 - at, f32x4.neg(reversed(v128.load(earlier + at))));
  for (let at = fade; at < after; at += 16) v128.store(seam + at, f32x4.neg(reversed(v128.load(last - at))));
}
