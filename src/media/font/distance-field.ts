// Multi-channel signed distance fields, by the method of Viktor Chlumský's thesis (2015).
import { type ColoredSegment, colorEdges } from './edge-colors.ts';
import { filledCentres } from './fill.ts';
import type { Segment } from './outline.ts';
import { silhouette } from './silhouette.ts';

/** Texels run from the bottom row up. Distances are in pixels, positive inside, and cut off at `limit`. */
export interface DistanceField {
  width: number;
  height: number;
  limit: number;
  /** Three a texel. Their median is the distance to the outline with its corners mitred. */
  channels: Float32Array;
  /** One a texel: the distance to the outline itself. */
  distances: Float32Array;
  edges: ColoredSegment[];
  /** Three a texel: the index of each channel's nearest edge, or -1 if none is in reach. */
  nearest: Int32Array;
}

/** A texel further than this beyond the limit is never blended with one inside it. */
const TEXEL_DIAGONAL = 1.5;

export function median(a: number, b: number, c: number): number {
  // Comparisons are several times faster here than Math.min and Math.max.
  if (a < b === b < c) return b;
  return a < b === a < c ? c : a;
}

/** The signed distance to the edge's line. */
export function lineDistance(edge: ColoredSegment, x: number, y: number): number {
  return edge.dx * (y - edge.y0) - edge.dy * (x - edge.x0);
}

/**
 * The squared distance to an edge, less a trifle that settles ties. Two edges are equally near beyond their shared
 * end, and there only the one that faces the point more squarely has the right sign.
 */
export function remoteness(edge: ColoredSegment, x: number, y: number): number {
  const along = edge.dx * (x - edge.x0) + edge.dy * (y - edge.y0);
  const across = edge.dx * (y - edge.y0) - edge.dy * (x - edge.x0);
  const beyond = along < 0 ? along : along > edge.length ? along - edge.length : 0;
  return beyond * beyond + across * across * (1 - 1e-7);
}

/** Each edge visits the texels around it, which is far less work than each texel searching every edge. */
function findNearest({ width, height, edges, nearest, limit }: DistanceField): Float64Array {
  const reach = limit + TEXEL_DIAGONAL;
  const best = new Float64Array(nearest.length).fill(reach * reach);
  for (let index = 0; index < edges.length; index++) {
    const edge = edges[index];
    const { channels } = edge;
    const left = Math.max(0, Math.ceil(Math.min(edge.x0, edge.x1) - reach - 0.5));
    const right = Math.min(width - 1, Math.floor(Math.max(edge.x0, edge.x1) + reach - 0.5));
    const bottom = Math.max(0, Math.ceil(Math.min(edge.y0, edge.y1) - reach - 0.5));
    const top = Math.min(height - 1, Math.floor(Math.max(edge.y0, edge.y1) + reach - 0.5));
    for (let y = bottom; y <= top; y++) {
      for (let x = left; x <= right; x++) {
        const value = remoteness(edge, x + 0.5, y + 0.5);
        for (let slot = (y * width + x) * 3, bits = channels; bits !== 0; slot++, bits >>= 1) {
          if ((bits & 1) === 0 || value >= best[slot]) continue;
          best[slot] = value;
          nearest[slot] = index;
        }
      }
    }
  }
  return best;
}

/** Past a corner an edge counts as running straight on, which is what keeps the corner sharp. */
function channelDistance(edge: ColoredSegment, x: number, y: number, squared: number): number {
  const along = edge.dx * (x - edge.x0) + edge.dy * (y - edge.y0);
  const across = lineDistance(edge, x, y);
  const isRounded = along < 0 ? !edge.startsAtCorner : along > edge.length && !edge.endsAtCorner;
  return isRounded ? Math.sign(across) * Math.sqrt(squared) : across;
}

export function distanceField(segments: Segment[], width: number, height: number, limit: number): DistanceField {
  const channels = new Float32Array(width * height * 3);
  const distances = new Float32Array(width * height);
  const nearest = new Int32Array(channels.length).fill(-1);
  const edges = colorEdges(silhouette(segments));
  const field = { width, height, limit, channels, distances, edges, nearest };
  const best = findNearest(field);
  const filled = filledCentres(segments, width, height);
  for (let texel = 0, at = 0; texel < distances.length; texel++, at += 3) {
    const sign = filled[texel] ? 1 : -1;
    if (nearest[at] < 0 && nearest[at + 1] < 0 && nearest[at + 2] < 0) {
      channels[at] = channels[at + 1] = channels[at + 2] = distances[texel] = sign * limit;
      continue;
    }
    const distance = sign * Math.min(limit, Math.sqrt(Math.min(best[at], best[at + 1], best[at + 2])));
    distances[texel] = distance;
    const x = (texel % width) + 0.5;
    const y = Math.floor(texel / width) + 0.5;
    for (let slot = at; slot < at + 3; slot++) {
      const value = nearest[slot] < 0 ? sign * limit : channelDistance(edges[nearest[slot]], x, y, best[slot]);
      channels[slot] = median(-limit, value, limit);
    }
    // The fill has the last word.
    const isWrong = sign * median(channels[at], channels[at + 1], channels[at + 2]) < 0;
    if (isWrong) channels.fill(distance, at, at + 3);
  }
  return field;
}
