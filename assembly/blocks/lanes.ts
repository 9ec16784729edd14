// Short names for arithmetic on four lanes. Unless a name says otherwise, a lane is an f32.

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function allInts(value: i32): v128 {
  return i32x4.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function square(a: v128): v128 {
  return f32x4.mul(a, a);
}

/** `a / b` for a `b` that is not negative. Where `b` is zero, so must `a` be, and then so is the result. */
export function ratio(a: v128, b: v128): v128 {
  return f32x4.div(a, f32x4.pmax(b, all(1e-20)));
}

export function clamp(value: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(value, low), high);
}

/** `mask ? a : b` in each lane. */
export function select(mask: v128, a: v128, b: v128): v128 {
  return v128.bitselect(a, b, mask);
}

export function toFloat(ints: v128): v128 {
  return f32x4.convert_i32x4_s(ints);
}

/** Rounds to i32. Adding 1.5 × 2^23 leaves the integer in the low bits, and is much cheaper than a conversion. */
export function toInt(value: v128): v128 {
  return i32x4.sub(add(value, all(12582912)), all(12582912));
}

const SPILL = memory.data(16, 16);

/** One i32 lane, chosen at run time. */
export function laneOf(ints: v128, lane: i32): i32 {
  v128.store(SPILL, ints);
  return load<i32>(SPILL + lane * 4);
}

/** Vectors in static memory: one for each channel of a colour, or for each pixel of a block. */
@unmanaged
export class Vectors {
  at(index: i32): v128 {
    return v128.load(changetype<usize>(this) + index * 16);
  }

  /** One lane of one vector, as bits. */
  lane(index: i32, lane: i32): u32 {
    return load<u32>(changetype<usize>(this) + index * 16 + lane * 4);
  }

  set(index: i32, value: v128): void {
    v128.store(changetype<usize>(this) + index * 16, value);
  }
}

/** Reserves memory for good. The module calls this only as it starts. */
export function vectors(count: i32): Vectors {
  return changetype<Vectors>(heap.alloc(count * 16));
}
