// A flat colour that no endpoint can hold is often hit exactly by a point between two endpoints.

function expand(code: i32, bits: i32): i32 {
  return (code << (8 - bits)) | (code >> (2 * bits - 8));
}

/**
 * For each 8-bit value, the codes (low, then high << 8) whose blend comes nearest, `weight` being the high one's share.
 * Close pairs are preferred, because GPUs differ a little in how they blend BC1.
 */
export function flatTable(bits: i32, weight: f32): StaticArray<u16> {
  const table = new StaticArray<u16>(256);
  const top = (1 << bits) - 1;
  for (let value = 0; value < 256; value++) {
    const near = value >> (8 - bits);
    let best = f32.MAX_VALUE;
    for (let low = max(near - 2, 0); low <= min(near + 2, top); low++) {
      for (let high = max(near - 3, 0); high <= min(near + 3, top); high++) {
        const span = f32(expand(high, bits) - expand(low, bits));
        const cost = abs(f32(expand(low, bits) - value) + span * weight) + abs(span) * 0.01;
        if (cost >= best) continue;
        best = cost;
        table[value] = u16(low | (high << 8));
      }
    }
  }
  return table;
}
