// The keys of one animation track at a time.

/** Checking a gap costs its length, so an unbounded one would make long, straight tracks quadratic. */
const MAX_GAP: u32 = 64;

let values: usize = 0;
let keyBytes: u32 = 0;
let isRotation = false;
/** Room for one key. */
let spare: usize = 0;

/** `keys` holds `width` floats for each. */
export function openTrack(keys: usize, width: u32, rotation: bool, room: usize): void {
  values = keys;
  keyBytes = width * 4;
  isRotation = rotation;
  spare = room;
}

function keyAt(key: u32): usize {
  return values + key * keyBytes;
}

/** An angle in radians for rotations, otherwise the largest difference of a component. */
function distance(a: usize, b: usize): f64 {
  let largest: f64 = 0;
  let apart: f64 = 0;
  let apartIfFlipped: f64 = 0;
  for (let at: u32 = 0; at < keyBytes; at += 4) {
    const difference = <f64>load<f32>(a + at) - load<f32>(b + at);
    const sum = <f64>load<f32>(a + at) + load<f32>(b + at);
    largest = max(largest, abs(difference));
    apart += difference * difference;
    apartIfFlipped += sum * sum;
  }
  // The chord stays exact for the tiny angles that matter here, where an arc cosine would not.
  return isRotation ? 2 * sqrt(min(apart, apartIfFlipped)) : largest;
}

/** How far a key is from the linear blend of two others; for rotations, along the shorter arc. */
export function strayOf(key: u32, from: u32, to: u32, fraction: f64): f64 {
  const a = keyAt(from);
  const b = keyAt(to);
  let weightA = 1 - fraction;
  let weightB = fraction;
  if (isRotation) {
    let cosine: f64 = 0;
    for (let at: u32 = 0; at < keyBytes; at += 4) cosine += <f64>load<f32>(a + at) * load<f32>(b + at);
    if (abs(cosine) < 0.99999) {
      const angle = Math.acos(abs(cosine));
      const sine = Math.sin(angle);
      weightA = Math.sin(weightA * angle) / sine;
      weightB = Math.sin(weightB * angle) / sine;
    }
    if (cosine < 0) weightB = -weightB;
  }
  for (let at: u32 = 0; at < keyBytes; at += 4) {
    store<f32>(spare + at, <f32>(weightA * load<f32>(a + at) + weightB * load<f32>(b + at)));
  }
  return distance(spare, keyAt(key));
}

/** Whether none of the first `count` keys is further than `maxError` from the value at an address. */
export function staysAt(value: usize, count: u32, maxError: f64): bool {
  for (let key: u32 = 0; key < count; key++) if (!(distance(value, keyAt(key)) <= maxError)) return false;
  return true;
}

function canBridge(times: usize, from: u32, to: u32, holds: bool, maxError: f64): bool {
  const start = <f64>load<f32>(times + from * 4);
  const length = <f64>load<f32>(times + to * 4) - start;
  for (let key = to - 1; key > from; key--) {
    const fraction = holds ? 0 : (<f64>load<f32>(times + key * 4) - start) / length;
    if (!(strayOf(key, from, to, fraction) <= maxError)) return false;
  }
  return true;
}

function moveKey(times: usize, from: u32, to: u32): void {
  store<f32>(times + to * 4, load<f32>(times + from * 4));
  for (let at: u32 = 0; at < keyBytes; at += 4) store<u32>(keyAt(to) + at, load<u32>(keyAt(from) + at));
}

/** Moves the keys that others cannot reproduce to the front, times included, and returns how many they are. */
export function reduceKeys(times: usize, count: u32, holds: bool, maxError: f64): u32 {
  let kept: u32 = 1;
  if (!staysAt(values, count, maxError / 2)) {
    for (let key: u32 = 1, from: u32 = 0; key < count - 1; key++) {
      if (key - from < MAX_GAP && canBridge(times, from, key + 1, holds, maxError)) continue;
      moveKey(times, key, kept++);
      from = key;
    }
  }
  moveKey(times, count - 1, kept++);
  return kept;
}
