// The filters of EXT_meshopt_compression. Each rewrites floats in place, as elements of `stride` bytes.
import { float, setWord } from './words';

/** A value between -1 and 1, in steps of 1 / `one`. */
function fraction(value: f32, one: f32): i32 {
  return <i32>nearest<f32>(max<f32>(-1, min<f32>(1, value)) * one);
}

function oneOf(bits: u32): f32 {
  return <f32>((1 << (bits - 1)) - 1);
}

function storeFour(at: usize, stride: u32, x: i32, y: i32, z: i32, w: i32): void {
  if (stride === 4) store<u32>(at, (x & 0xff) | ((y & 0xff) << 8) | ((z & 0xff) << 16) | (w << 24));
  else {
    store<u32>(at, (x & 0xffff) | (y << 16));
    store<u32>(at, (z & 0xffff) | (w << 16), 4);
  }
}

/** For multiples of 2^exponent: a 24-bit mantissa under an 8-bit exponent. `scale` is 2^-exponent. */
export function splitExponent(floats: usize, count: u32, scale: f32, exponent: i32): void {
  for (let i: u32 = 0; i < count; i++) {
    setWord(floats, i, (<i32>(float(floats, i) * scale) & 0xffffff) | (exponent << 24));
  }
}

/** For unit vectors of `width` floats, of which a fourth is a sign: a point on an unfolded octahedron. */
export function foldVectors(floats: usize, count: u32, width: u32, stride: u32, bits: u32): void {
  const one = oneOf(bits);
  for (let i: u32 = 0; i < count; i++) {
    const z = float(floats, i * width + 2);
    const sum = abs(float(floats, i * width)) + abs(float(floats, i * width + 1)) + abs(z);
    const scale: f32 = sum > 0 ? 1 / sum : 0;
    const x = float(floats, i * width) * scale;
    const y = float(floats, i * width + 1) * scale;
    const u = fraction(z < 0 ? copysign<f32>(1 - abs(y), x + 0) : x, one);
    const v = fraction(z < 0 ? copysign<f32>(1 - abs(x), y + 0) : y, one);
    const sign = width === 4 ? fraction(float(floats, i * 4 + 3), oneOf(stride * 2)) : 0;
    storeFour(floats + i * stride, stride, u, v, <i32>one, sign);
  }
}

/** For unit quaternions: the three smaller components, and which one is left out. */
export function foldQuaternions(floats: usize, count: u32, bits: u32): void {
  const one = oneOf(bits);
  for (let i: u32 = 0; i < count; i++) {
    const key = floats + i * 16;
    let largest: u32 = 0;
    for (let other: u32 = 1; other < 4; other++) if (abs(float(key, other)) > abs(float(key, largest))) largest = other;
    const scale = copysign<f32>(Mathf.SQRT2, float(key, largest));
    const x = fraction(float(key, (largest + 1) & 3) * scale, one);
    const y = fraction(float(key, (largest + 2) & 3) * scale, one);
    const z = fraction(float(key, (largest + 3) & 3) * scale, one);
    storeFour(floats + i * 8, 8, x, y, z, (<i32>one & ~3) | largest);
  }
}
