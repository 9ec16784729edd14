// A table of codes has a u32 for each symbol: its code with the first bit lowest, and its length in the upper half.

const MOST_SYMBOLS = 288;
const SYMBOL_BITS = 9;

/** The symbols in use, rarest first, each below its count. */
const SORTED = memory.data(MOST_SYMBOLS * 4);
/** For the leaves and then the branches of a tree: the weight, which becomes the parent and then the depth. */
const NODES = memory.data(MOST_SYMBOLS * 8);
const NEXT_CODES = memory.data(17 * 4);

export function lengthOf(codes: usize, symbol: u32): u32 {
  return load<u16>(codes + symbol * 4, 2);
}

export function setLength(codes: usize, symbol: u32, length: u32): void {
  store<u32>(codes + symbol * 4, length << 16);
}

function reversed(code: u32): u32 {
  code = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  code = ((code & 0x3333) << 2) | ((code >> 2) & 0x3333);
  code = ((code & 0x0f0f) << 4) | ((code >> 4) & 0x0f0f);
  return ((code & 0xff) << 8) | (code >> 8);
}

/** Gives each symbol that has a length its canonical code. */
export function assignCodes(codes: usize, symbols: u32): void {
  memory.fill(NEXT_CODES, 0, 17 * 4);
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const length = lengthOf(codes, symbol);
    if (length) store<u32>(NEXT_CODES + length * 4, load<u32>(NEXT_CODES + length * 4) + 1);
  }
  for (let length: u32 = 1, code: u32 = 0; length <= 16; length++) {
    const count = load<u32>(NEXT_CODES + length * 4);
    store<u32>(NEXT_CODES + length * 4, code);
    code = (code + count) << 1;
  }
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const length = lengthOf(codes, symbol);
    if (!length) continue;
    const code = load<u32>(NEXT_CODES + length * 4);
    store<u32>(NEXT_CODES + length * 4, code + 1);
    store<u16>(codes + symbol * 4, reversed(code << (16 - length)));
  }
}

/** Decoders want at least two codes, so unused symbols make up that number. Returns how many there are. */
function sortByCount(counts: usize, symbols: u32): u32 {
  let used: u32 = 0;
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const count = load<u32>(counts + symbol * 4);
    if (count > 0 || used + symbols - symbol <= 2) store<u32>(SORTED + used++ * 4, (count << SYMBOL_BITS) | symbol);
  }
  for (let gap: u32 = 40; gap > 0; gap /= 3) {
    for (let next = gap; next < used; next++) {
      const key = load<u32>(SORTED + next * 4);
      let at = next;
      for (; at >= gap && load<u32>(SORTED + (at - gap) * 4) > key; at -= gap) {
        store<u32>(SORTED + at * 4, load<u32>(SORTED + (at - gap) * 4));
      }
      store<u32>(SORTED + at * 4, key);
    }
  }
  return used;
}

/** Leaves each leaf's depth in NODES, and returns the greatest. No leaf weighs less than `lightest`. */
function growTree(leaves: u32, lightest: u32): u32 {
  for (let leaf: u32 = 0; leaf < leaves; leaf++) {
    store<u32>(NODES + leaf * 4, max(lightest, load<u32>(SORTED + leaf * 4) >> SYMBOL_BITS));
  }
  // Branches are made in order of weight, so the two lightest nodes are always at the front of two queues.
  const root = leaves * 2 - 2;
  for (let parent = leaves, leaf: u32 = 0, branch = leaves; parent <= root; parent++) {
    let weight: u32 = 0;
    for (let side = 0; side < 2; side++) {
      const isLeaf =
        leaf < leaves && (branch === parent || load<u32>(NODES + leaf * 4) <= load<u32>(NODES + branch * 4));
      const child = NODES + (isLeaf ? leaf++ : branch++) * 4;
      weight += load<u32>(child);
      store<u32>(child, parent);
    }
    store<u32>(NODES + parent * 4, weight);
  }
  store<u32>(NODES + root * 4, 0);
  for (let node = <i32>root - 1; node >= 0; node--) {
    store<u32>(NODES + node * 4, load<u32>(NODES + load<u32>(NODES + node * 4) * 4) + 1);
  }
  return load<u32>(NODES);
}

/** Fills a table with short codes for the symbols that have high counts, and none longer than `longest`. */
export function buildCodes(counts: usize, symbols: u32, longest: u32, codes: usize): void {
  const leaves = sortByCount(counts, symbols);
  for (let lightest: u32 = 1; growTree(leaves, lightest) > longest;) lightest *= 2;
  memory.fill(codes, 0, symbols * 4);
  for (let leaf: u32 = 0; leaf < leaves; leaf++) {
    setLength(codes, load<u32>(SORTED + leaf * 4) & ((1 << SYMBOL_BITS) - 1), load<u32>(NODES + leaf * 4));
  }
  assignCodes(codes, symbols);
}

/** How many bits the counted symbols take in these codes. */
export function costOf(counts: usize, symbols: u32, codes: usize): u32 {
  let bits: u32 = 0;
  for (let symbol: u32 = 0; symbol < symbols; symbol++)
    bits += load<u32>(counts + symbol * 4) * lengthOf(codes, symbol);
  return bits;
}
