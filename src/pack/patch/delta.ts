/** A run of the target that the base has too. */
export interface Match {
  at: number;
  from: number;
  length: number;
}

/** A match costs 12 bytes to describe. */
const MIN_MATCH = 12;
/** The rolling hash shifts one bit a byte, so it depends on this many bytes. */
const WINDOW = 32;
const MIN_CHUNK_BITS = 4;
const MAX_CHUNK_COUNT_BITS = 20;
const COMPARED_AT_ONCE = 4096;

const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e3779b1);
  const remixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return remixed ^ (remixed >>> 13);
});

/**
 * The ends of the base's content-defined chunks, by the hash of the bytes before them.
 * A chunk ends where that hash is small, so equal content is cut alike wherever it has moved.
 */
class ChunkIndex {
  readonly #cutShift: number;
  readonly #slotShift: number;
  readonly #ends: Int32Array;

  constructor(base: Uint8Array) {
    const sizeBits = 32 - Math.clz32(base.length);
    const chunkBits = Math.max(MIN_CHUNK_BITS, sizeBits - MAX_CHUNK_COUNT_BITS);
    const slotBits = Math.max(8, sizeBits - chunkBits + 1);
    const [cutShift, slotShift, ends] = [32 - chunkBits, 32 - slotBits, new Int32Array(2 ** slotBits)];
    for (let at = 0, hash = 0; at < base.length; at++) {
      hash = ((hash << 1) + GEAR[base[at]]) | 0;
      if (hash >>> cutShift === 0) ends[Math.imul(hash, 0x9e3779b1) >>> slotShift] = at + 1;
    }
    [this.#cutShift, this.#slotShift, this.#ends] = [cutShift, slotShift, ends];
  }

  /** Where a chunk that may have this hash ends, or 0. */
  find(hash: number): number {
    return hash >>> this.#cutShift === 0 ? this.#ends[Math.imul(hash, 0x9e3779b1) >>> this.#slotShift] : 0;
  }
}

function lengthAhead(base: Uint8Array, from: number, target: Uint8Array, at: number): number {
  const limit = Math.min(base.length - from, target.length - at);
  let length = 0;
  while (length < limit && base[from + length] === target[at + length]) {
    if (++length % COMPARED_AT_ONCE > 0) continue;
    for (let end = length + COMPARED_AT_ONCE; end <= limit; end += COMPARED_AT_ONCE) {
      if (Buffer.compare(base.subarray(from + length, from + end), target.subarray(at + length, at + end))) break;
      length = end;
    }
  }
  return length;
}

function lengthBehind(base: Uint8Array, from: number, target: Uint8Array, at: number, limit: number): number {
  let length = 0;
  while (length < limit && length < from && base[from - length - 1] === target[at - length - 1]) length++;
  return length;
}

/** The runs of `target` that can be copied from `base`, in order and without overlap. */
export function findMatches(base: Uint8Array, target: Uint8Array): Match[] {
  const matches: Match[] = [];
  let chunks: ChunkIndex | undefined;
  // Most edits leave what follows them in place, so the last match's shift is tried at every byte.
  let shift = 0;
  let run = 0;
  let unmatched = 0;
  let hash = 0;
  for (let at = 0; at < target.length && base.length > 0;) {
    const byte = target[at];
    run = at + shift < base.length && base[at + shift] === byte ? run + 1 : 0;
    hash = ((hash << 1) + GEAR[byte]) | 0;
    at++;
    if (at - unmatched > WINDOW) chunks ??= new ChunkIndex(base);
    const from = run >= MIN_MATCH ? at + shift : (chunks?.find(hash) ?? 0);
    if (from === 0) continue;

    const behind = lengthBehind(base, from, target, at, at - unmatched);
    const length = behind > 0 ? behind + lengthAhead(base, from, target, at) : 0;
    if (length < (run >= MIN_MATCH ? MIN_MATCH : WINDOW)) continue;
    matches.push({ at: at - behind, from: from - behind, length });
    shift = from - at;
    at += length - behind;
    unmatched = at;
    run = 0;
    for (let earlier = Math.max(0, at - WINDOW); earlier < at; earlier++)
      hash = ((hash << 1) + GEAR[target[earlier]]) | 0;
  }
  return matches;
}
