// What a glyph covers, by the non-zero rule, so that overlapping contours leave no holes.
import type { Segment } from './outline.ts';

const SAMPLES_PER_ROW = 16;

const crossingAt = ({ x0, y0, x1, y1 }: Segment, y: number) => x0 + ((y - y0) * (x1 - x0)) / (y1 - y0);

export function isFilled(segments: Segment[], x: number, y: number): boolean {
  let winding = 0;
  for (const segment of segments) {
    if (segment.y0 <= y !== segment.y1 <= y && crossingAt(segment, y) < x) winding += segment.y1 > segment.y0 ? 1 : -1;
  }
  return winding !== 0;
}

/** Calls `visit` for each filled stretch of `count` level lines. Line `n` lies at `(n + 0.5) / perPixel`. */
function scan(
  segments: Segment[],
  count: number,
  perPixel: number,
  visit: (line: number, from: number, to: number) => void,
): void {
  const lines = Array.from({ length: count }, (): { x: number; direction: number }[] => []);
  for (const segment of segments) {
    const direction = segment.y1 > segment.y0 ? 1 : -1;
    const end = Math.max(segment.y0, segment.y1) * perPixel - 0.5;
    for (let line = Math.ceil(Math.min(segment.y0, segment.y1) * perPixel - 0.5); line < end; line++) {
      lines[line].push({ x: crossingAt(segment, (line + 0.5) / perPixel), direction });
    }
  }
  for (let line = 0; line < count; line++) {
    const crossings = lines[line].sort((a, b) => a.x - b.x);
    for (let index = 0, winding = 0; index < crossings.length - 1; index++) {
      winding += crossings[index].direction;
      if (winding !== 0) visit(line, crossings[index].x, crossings[index + 1].x);
    }
  }
}

/** 1 for each pixel whose centre is filled, bottom row first. */
export function filledCentres(segments: Segment[], width: number, height: number): Uint8Array {
  const filled = new Uint8Array(width * height);
  scan(segments, height, 1, (row, from, to) => {
    filled.fill(1, row * width + Math.ceil(from - 0.5), row * width + Math.ceil(to - 0.5));
  });
  return filled;
}

/** The filled share of each pixel, bottom row first. */
export function coverage(segments: Segment[], width: number, height: number): Float32Array {
  const covered = new Float32Array(width * height);
  scan(segments, height * SAMPLES_PER_ROW, SAMPLES_PER_ROW, (line, from, to) => {
    const row = Math.floor(line / SAMPLES_PER_ROW) * width;
    for (let x = Math.floor(from); x < to; x++) {
      covered[row + x] += (Math.min(to, x + 1) - Math.max(from, x)) / SAMPLES_PER_ROW;
    }
  });
  return covered;
}
