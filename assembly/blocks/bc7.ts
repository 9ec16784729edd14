// BC7. Every block is first encoded in mode 6. Those that it serves badly are queued for the modes that might suit
// them, so that the lanes stay full, and each keeps the encoding with the least error.
import { storeBlock, storeFlatBlock } from './bc7-block';
import { ATTEMPT, Attempt, CHANNEL, ERROR, forecast, forecastRamp } from './bc7-forecast';
import {
  divisionOfLine,
  encodeLineAndRamp,
  encodeOneLine,
  encodeTwoLines,
  MODE_1,
  MODE_4,
  MODE_5,
  MODE_7,
} from './bc7-modes';
import { anchorOf, nearestPartition } from './bc7-partitions';
import { all, allInts, laneOf } from './lanes';
import { loadPixels, loadTilesFrom, opaqueLanes } from './pixels';
import { totalVariance } from './spread';
import { encodedAt, MAX_BLOCKS, tileAt } from './tiles';

// Squared errors of a whole block. 96 is about 1.4 levels a channel.
const GOOD_ENOUGH_FOR_MODE_6 = 96;
const GOOD_ENOUGH_FOR_ONE_LINE = 448;
const GOOD_ENOUGH_FOR_MODE_4 = 1024;
/** A ramp is tried if it is forecast to leave less than this share of the error. */
const PROMISING: f32 = 0.8;

const CAPACITY = MAX_BLOCKS + 3;
const ATTEMPTS = Attempt.Mode7 + 1;
const QUEUES = heap.alloc(ATTEMPTS * CAPACITY * 4);
const queueLengths = new StaticArray<i32>(ATTEMPTS);
const errors = new StaticArray<i32>(CAPACITY);

/** An entry is a tile and a hint: for a ramp its channel, and for two lines the wanted division. */
function entryAt(attempt: Attempt, index: i32): usize {
  return QUEUES + (attempt * CAPACITY + index) * 4;
}

function enqueue(attempt: Attempt, tile: i32, hint: i32): void {
  store<u32>(entryAt(attempt, queueLengths[attempt]++), tile | (hint << 16));
}

function encodeMode6(first: i32, count: i32): void {
  loadTilesFrom(first);
  const opaque = opaqueLanes();
  const error = encodeOneLine(!i32x4.all_true(opaque));
  const flatLanes = i32x4.bitmask(f32x4.eq(totalVariance(), all(0)));
  for (let lane = 0; lane < count; lane++) {
    if (flatLanes & (1 << lane)) storeFlatBlock(encodedAt(first + lane), load<u32>(tileAt(first + lane)));
    else storeBlock(encodedAt(first + lane), lane, 0);
  }

  let badLanes = i32x4.bitmask(i32x4.gt_s(error, allInts(GOOD_ENOUGH_FOR_MODE_6))) & ((1 << count) - 1);
  if (!badLanes) return;
  forecastRamp();
  const divisions = divisionOfLine();
  for (; badLanes; badLanes &= badLanes - 1) {
    const lane = ctz(badLanes);
    const tile = first + lane;
    errors[tile] = laneOf(error, lane);
    if (f32(forecast.lane(ERROR, lane)) < f32(errors[tile]) * PROMISING) {
      const attempt: Attempt = forecast.lane(ATTEMPT, lane);
      enqueue(attempt, tile, forecast.lane(CHANNEL, lane));
      if (attempt !== Attempt.Mode5) enqueue(Attempt.Mode5AfterAll, tile, forecast.lane(CHANNEL, lane));
    }
    enqueue(laneOf(opaque, lane) ? Attempt.Mode1 : Attempt.Mode7, tile, laneOf(divisions, lane));
  }
}

/** The error at which a block has no need of an attempt. */
function goodEnoughToSkip(attempt: Attempt): i32 {
  if (attempt === Attempt.Mode5AfterAll) return GOOD_ENOUGH_FOR_MODE_4;
  return attempt < Attempt.Mode1 ? GOOD_ENOUGH_FOR_MODE_6 : GOOD_ENOUGH_FOR_ONE_LINE;
}

/** Takes from a queue the blocks that an earlier attempt has mended, fills its last four, and returns its length. */
function prune(attempt: Attempt, goodEnough: i32): i32 {
  let length = 0;
  for (let index = 0; index < queueLengths[attempt]; index++) {
    const entry = load<u32>(entryAt(attempt, index));
    store<u32>(entryAt(attempt, length), entry);
    length += i32(errors[entry & 0xffff] > goodEnough);
  }
  for (; length & 3; length++) store<u32>(entryAt(attempt, length), load<u32>(entryAt(attempt, length - 1)));
  queueLengths[attempt] = 0;
  return length;
}

function encodeAttempt(attempt: Attempt, choices: v128): v128 {
  switch (attempt) {
    case Attempt.Mode5:
    case Attempt.Mode5AfterAll:
      return encodeLineAndRamp(MODE_5, 2, 2, choices);
    case Attempt.Mode4FineRamp:
      return encodeLineAndRamp(MODE_4, 2, 3, choices);
    case Attempt.Mode4FineLine:
      return encodeLineAndRamp(MODE_4, 3, 2, choices);
    case Attempt.Mode1:
      return encodeTwoLines(MODE_1, choices);
    default:
      return encodeTwoLines(MODE_7, choices);
  }
}

function retryFour(attempt: Attempt, entries: usize): void {
  const partitioned = attempt >= Attempt.Mode1;
  if (partitioned) {
    // From here on, a hint is the partition nearest to the division that it was.
    for (let hint = entries + 2; hint < entries + 16; hint += 4) store<u16>(hint, nearestPartition(load<u16>(hint)));
  }
  const choices = i32x4.shr_u(v128.load(entries), 16);
  loadPixels(
    tileAt(load<u16>(entries)),
    tileAt(load<u16>(entries, 4)),
    tileAt(load<u16>(entries, 8)),
    tileAt(load<u16>(entries, 12)),
  );
  const error = encodeAttempt(attempt, choices);
  for (let lane = 0; lane < 4; lane++) {
    const tile = load<u16>(entries + lane * 4);
    if (laneOf(error, lane) >= errors[tile]) continue;
    errors[tile] = laneOf(error, lane);
    storeBlock(encodedAt(tile), lane, partitioned ? anchorOf(laneOf(choices, lane)) : 0);
  }
}

export function encodeBc7(tiles: i32): void {
  for (let first = 0; first < tiles; first += 4) encodeMode6(first, min(4, tiles - first));
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const length = prune(attempt, goodEnoughToSkip(attempt));
    for (let index = 0; index < length; index += 4) retryFour(attempt, entryAt(attempt, index));
  }
}
