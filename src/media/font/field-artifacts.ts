// Each texel of a multi-channel field is right by itself, but blending two that follow different edges can give a
// median that belongs to neither, which shows as a speck or a notch. Such texels are reduced to a single channel.
import { type DistanceField, lineDistance, median, remoteness } from './distance-field.ts';

/** In pixels. Smaller errors are left alone, as mending them costs a corner its sharpness. */
const VISIBLE_ERROR = 0.2;
const VISIBLE_OVERSHOOT = 0.03;
const PASSES = 2;

function medianOf({ channels }: DistanceField, texel: number): number {
  return median(channels[texel * 3], channels[texel * 3 + 1], channels[texel * 3 + 2]);
}

/** What a shader sees at `t` of the way from a texel to its neighbour at `texel + across + up`. */
function blendedMedian({ channels }: DistanceField, texel: number, across: number, up: number, t: number): number {
  const near = (1 - t) * (1 - t);
  const side = t * (1 - t);
  const far = t * t;
  const a = texel * 3;
  const b = a + across * 3;
  const c = a + up * 3;
  const d = b + up * 3;
  return median(
    near * channels[a] + side * (channels[b] + channels[c]) + far * channels[d],
    near * channels[a + 1] + side * (channels[b + 1] + channels[c + 1]) + far * channels[d + 1],
    near * channels[a + 2] + side * (channels[b + 2] + channels[c + 2]) + far * channels[d + 2],
  );
}

/** The right median for a point between two texels, from the edges that are nearest to them. */
function exactMedian({ edges, nearest, limit }: DistanceField, from: number, to: number, x: number, y: number): number {
  let least = Number.POSITIVE_INFINITY;
  let distance = 0;
  for (let slot = 0; slot < 6; slot++) {
    const index = nearest[slot < 3 ? from * 3 + slot : to * 3 + slot - 3];
    if (index < 0 || remoteness(edges[index], x, y) >= least) continue;
    least = remoteness(edges[index], x, y);
    distance = lineDistance(edges[index], x, y);
  }
  return median(-limit, distance, limit);
}

/** Marks the four texels around each corner. */
function cornerTexels({ width, height, edges }: DistanceField): Uint8Array {
  const marks = new Uint8Array(width * height);
  for (const { x0, y0, startsAtCorner } of edges) {
    if (!startsAtCorner) continue;
    const texel = Math.floor(y0 - 0.5) * width + Math.floor(x0 - 0.5);
    marks[texel] = marks[texel + 1] = marks[texel + width] = marks[texel + width + 1] = 1;
  }
  return marks;
}

/** Checks one point between two texels. If it is visibly wrong, flattens as few of them as will mend it. */
function mend(field: DistanceField, corners: Uint8Array, from: number, across: number, up: number, t: number): boolean {
  const { width, channels } = field;
  const to = from + across + up;
  const seen = blendedMedian(field, from, across, up, t);
  const x = (from % width) + 0.5 + t * across;
  const exact = exactMedian(field, from, to, x, Math.floor(from / width) + 0.5 + (up && t));
  const error = Math.abs(seen - exact);
  const isInverted = seen * exact < 0;
  if (error < (isInverted ? VISIBLE_OVERSHOOT : VISIBLE_ERROR)) return false;

  const suspects = [...new Set([from, to, from + across, from + up])]
    .filter((texel) => isInverted || !corners[texel])
    .sort((a, b) => Math.abs(medianOf(field, b)) - Math.abs(medianOf(field, a)));
  const saved = suspects.map((texel) => channels.slice(texel * 3, texel * 3 + 3));
  for (const texel of suspects) {
    channels.fill(medianOf(field, texel), texel * 3, texel * 3 + 3);
    const mended = blendedMedian(field, from, across, up, t);
    if (Math.abs(mended - exact) < 0.7 * error && (mended * exact >= 0 || isInverted)) return true;
  }
  for (const [index, texel] of suspects.entries()) channels.set(saved[index], texel * 3);
  return false;
}

/** The median is at its most extreme where two channels cross. */
function checkPair(field: DistanceField, corners: Uint8Array, from: number, across: number, up: number): boolean {
  const { channels } = field;
  const a = from * 3;
  const b = (from + across + up) * 3;
  let changed = false;
  for (let first = 0, second = 2; first < 3; second = first++) {
    const before = channels[a + first] - channels[a + second];
    const after = channels[b + first] - channels[b + second];
    if (before * after >= 0) continue;
    const t = before / (before - after);
    const seen = blendedMedian(field, from, across, up, t);
    const expected = median(medianOf(field, from), seen, medianOf(field, from + across + up));
    if (Math.abs(seen - expected) > VISIBLE_OVERSHOOT) changed = mend(field, corners, from, across, up, t) || changed;
  }
  return changed;
}

export function removeArtifacts(field: DistanceField): void {
  const { width, height, channels } = field;
  const corners = cornerTexels(field);
  const hasColor = (texel: number) =>
    channels[texel * 3] !== channels[texel * 3 + 1] || channels[texel * 3] !== channels[texel * 3 + 2];
  // Channels can only cross between two texels that both have colour.
  const check = (from: number, across: number, up: number) =>
    hasColor(from + across + up) && checkPair(field, corners, from, across, up);
  for (let pass = 0, changed = true; changed && pass < PASSES; pass++) {
    changed = false;
    for (let y = 0; y < height - 1; y++) {
      for (let x = 0, texel = y * width; x < width - 1; x++, texel++) {
        if (!hasColor(texel)) continue;
        changed = check(texel, 1, 0) || changed;
        changed = check(texel, 0, width) || changed;
        changed = check(texel, 1, width) || changed;
        changed = (x > 0 && check(texel, -1, width)) || changed;
      }
    }
  }
}
