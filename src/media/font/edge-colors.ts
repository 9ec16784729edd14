// A multi-channel field keeps a corner sharp by giving the edges that meet there different pairs of channels.
import type { Segment } from './outline.ts';
import { turnAt } from './silhouette.ts';

export interface ColoredSegment extends Segment {
  /** A bit for each of red, green and blue. */
  channels: number;
  /** The direction, with length 1. */
  dx: number;
  dy: number;
  length: number;
  startsAtCorner: boolean;
  endsAtCorner: boolean;
}

const [CYAN, MAGENTA, YELLOW, WHITE] = [0b110, 0b101, 0b011, 0b111];
/** Radians. A gentler turn is drawn as a curve. */
const CORNER_TURN = 0.2;

/** The channels of a contour's segment, which lies on its `edge`th edge and `share` of the way round. */
function channelsOf(edge: number, edgeCount: number, share: number): number {
  if (edgeCount === 0) return WHITE;
  // A teardrop's one edge meets itself, so it changes colour on the way.
  if (edgeCount === 1) return [CYAN, WHITE, MAGENTA][Math.floor(share * 3)];
  const wouldMatchFirst = edge === edgeCount - 1 && edge % 3 === 0;
  return wouldMatchFirst ? MAGENTA : [CYAN, MAGENTA, YELLOW][edge % 3];
}

export function colorEdges(contours: Segment[][]): ColoredSegment[] {
  const colored: ColoredSegment[] = [];
  for (const contour of contours) {
    const count = contour.length;
    const corners = contour.map((to, index) => Math.abs(turnAt(contour[(index || count) - 1], to)) > CORNER_TURN);
    const edgeCount = corners.filter(Boolean).length;
    const first = Math.max(0, corners.indexOf(true));
    for (let step = 0, edge = -1; step < count; step++) {
      const index = (first + step) % count;
      if (corners[index]) edge++;
      const { x0, y0, x1, y1 } = contour[index];
      const length = Math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2);
      colored.push({
        x0,
        y0,
        x1,
        y1,
        channels: channelsOf(edge, edgeCount, step / count),
        dx: (x1 - x0) / length,
        dy: (y1 - y0) / length,
        length,
        startsAtCorner: corners[index],
        endsAtCorner: corners[(index + 1) % count],
      });
    }
  }
  return colored;
}
