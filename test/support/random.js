/** A seeded generator: `random()` is in [0, 1), `random.below(n)` an integer, `random.pick(list)` an item. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  random.below = (limit) => Math.floor(random() * limit);
  random.pick = (list) => list[random.below(list.length)];
  random.bytes = (count) => Buffer.alloc(count).map(() => random.below(256));
  return random;
}

/** A damaged copy of a file: cut short, or with a few bytes or a length field changed. */
export function mutate(bytes, random) {
  const copy = Buffer.from(bytes);
  const kind = random.below(4);
  if (kind === 0) return copy.subarray(0, random.below(copy.length));
  for (let count = 1 + random.below(4); count > 0; count--) {
    // Headers come first and decide the most, so half of the damage goes there.
    const at = random.below(random() < 0.5 ? Math.min(copy.length, 96) : copy.length);
    if (kind === 1) copy.fill(random.pick([0, 0x7f, 0xff]), at, Math.min(copy.length, at + 4));
    else copy[at] = random.below(256);
  }
  return copy;
}
