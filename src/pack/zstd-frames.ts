// Games ship this file, so it imports nothing.

/** Where the zstd frame at `start` ends, found from its block headers (RFC 8878, section 3.1.1). */
export function frameEnd(
  stored: { size: number; read(offset: number, length: number): Uint8Array },
  start: number,
): number {
  const descriptor = stored.read(start + 4, 1)[0];
  const singleSegment = (descriptor >> 5) & 1;
  const contentSizeBytes = [singleSegment, 2, 4, 8][descriptor >> 6];
  let at = start + 6 - singleSegment + [0, 1, 2, 4][descriptor & 3] + contentSizeBytes;
  for (let last = false; !last;) {
    const [low, middle, high] = at + 3 <= stored.size ? stored.read(at, 3) : [0, 0, 0];
    const header = low | (middle << 8) | (high << 16);
    if (header === 0) throw new Error('the zstd data is damaged');
    const isRun = ((header >> 1) & 3) === 1;
    at += 3 + (isRun ? 1 : header >> 3);
    last = (header & 1) === 1;
  }
  return Math.min(stored.size, at + (descriptor & 4));
}
