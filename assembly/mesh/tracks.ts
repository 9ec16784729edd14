// All the tracks of a model in two calls. A character has thousands, most of a few keys.
import { openTrack, reduceKeys, staysAt } from './keys';
import { hashBytes, setWord, word } from './words';

/** A track is described by these doubles. The rest value is zero or the address of a word of its own, then floats. */
const TIMES: u32 = 0;
const KEYS: u32 = 1;
const VALUES: u32 = 2;
const FLOATS: u32 = 3;
const REST: u32 = 4;
const FLAGS: u32 = 5;
const TOLERANCE: u32 = 6;
const TRACK_BYTES: u32 = 56;

const ROTATION: u32 = 1;
const STEP: u32 = 2;
const CUBIC: u32 = 4;
/** Its property counts as moved, whatever its keys are. */
const MOVES: u32 = 8;
const ALWAYS_KEPT: u32 = 16;
const SKIPPED: u32 = 32;
/** The bits from here on are the width of the values' element type. */
const TYPE_SHIFT: u32 = 8;

/** Distinct arrays lie one after another: the width of the element type, the length, and then the floats. */
let pool: usize = 0;
let poolEnd: usize = 0;
let slots: usize = 0;
let slotMask: u32 = 0;

function field(track: usize, index: u32): u32 {
  return <u32>load<f64>(track + index * 8);
}

function toleranceOf(track: usize): f64 {
  return load<f64>(track + TOLERANCE * 8);
}

function open(track: usize, values: usize, spare: usize): void {
  openTrack(values, field(track, FLOATS) / field(track, KEYS), (field(track, FLAGS) & ROTATION) !== 0, spare);
}

/** Sets the word before each rest value that some track leaves. */
export function findMoved(tracks: usize, count: u32): void {
  for (let track = tracks; track < tracks + count * TRACK_BYTES; track += TRACK_BYTES) {
    const rest = field(track, REST);
    if (rest === 0 || word(rest, 0) !== 0) continue;
    open(track, field(track, VALUES), 0);
    const moves = (field(track, FLAGS) & (MOVES | CUBIC)) !== 0;
    if (moves || !staysAt(rest + 4, field(track, KEYS), toleranceOf(track))) setWord(rest, 0, 1);
  }
}

/** Adds an array to the pool, unless it is there. Returns how many words into the pool its floats start. */
function share(floats: usize, length: u32, typeWidth: u32): u32 {
  const size = 8 + length * 4;
  setWord(poolEnd, 0, typeWidth);
  setWord(poolEnd, 1, length);
  memory.copy(poolEnd + 8, floats, length * 4);
  let slot = hashBytes(poolEnd, size) & slotMask;
  while (word(slots, slot) !== 0 && memory.compare(word(slots, slot), poolEnd, size) !== 0)
    slot = (slot + 1) & slotMask;
  if (word(slots, slot) === 0) {
    setWord(slots, slot, <u32>poolEnd);
    poolEnd += size;
  }
  return <u32>(word(slots, slot) + 8 - pool) >> 2;
}

/** Writes where a track's remaining times and values are in the pool. */
export function reduceTrack(track: usize, result: usize): void {
  const keys = field(track, KEYS);
  const floats = field(track, FLOATS);
  const flags = field(track, FLAGS);
  // Tracks may share their arrays, so the work is done on copies, beyond where the pool can grow to.
  const times = poolEnd + 16 + (keys + floats) * 4;
  const values = times + keys * 4;
  const spare = values + floats * 4;
  const lackingPages = <i32>((<u64>spare + floats * 4 + 16) >> 16) + 1 - memory.size();
  if (lackingPages > 0 && memory.grow(lackingPages) < 0) unreachable();
  memory.copy(times, field(track, TIMES), keys * 4);
  memory.copy(values, field(track, VALUES), floats * 4);
  open(track, values, spare);
  const kept = flags & CUBIC || keys < 3 ? keys : reduceKeys(times, keys, (flags & STEP) !== 0, toleranceOf(track));
  setWord(result, 0, share(times, kept, 1));
  setWord(result, 1, share(values, (floats / keys) * kept, flags >> TYPE_SHIFT));
}

/**
 * Gives each track that is to stay two words of `results`, and returns the size of the pool at `start`, which must be
 * the last thing in memory. `table` is `mask + 1` zero words, over two for each track.
 */
export function reduceTracks(tracks: usize, count: u32, results: usize, table: usize, mask: u32, start: usize): u32 {
  pool = poolEnd = start;
  slots = table;
  slotMask = mask;
  for (let number: u32 = 0; number < count; number++) {
    const track = tracks + number * TRACK_BYTES;
    const flags = field(track, FLAGS);
    const isMoved = field(track, REST) === 0 || word(field(track, REST), 0) !== 0;
    if (!(flags & SKIPPED) && (isMoved || flags & ALWAYS_KEPT)) reduceTrack(track, results + number * 8);
  }
  return <u32>(poolEnd - pool);
}
