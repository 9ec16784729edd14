import type { Size } from '../image/image.ts';
import { type PackOptions, type Placement, packRectangles, type Rectangle } from './pack-rectangles.ts';

export interface Borders {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What a layout needs to know of an image, so that it can be made without the pixels. */
export interface SpriteShape {
  /** Its size before trimming. */
  source: Size;
  /** The part that trimming kept. */
  kept: Size & { x: number; y: number };
  /** The same for any two sprites whose kept parts are identical. */
  hash: string;
}

export interface Sprite extends SpriteShape {
  name: string;
  /** As fractions of `source`, from the top left. */
  pivot?: [x: number, y: number];
  /** Nine-slice borders, in pixels at scale 1. */
  borders?: Borders;
}

export interface Layout<S extends Sprite = Sprite> {
  pages: Size[];
  /** What to draw: one of each set of identical sprites, at the corner of its extruded border. */
  stored: (Placement & { sprite: S })[];
  /** Every sprite, at the corner of its own pixels. */
  frames: (Placement & { sprite: S })[];
}

/** Puts each set of rectangles in one group. Sets that share a rectangle merge. */
function joinGroups(rectangles: Rectangle[], sets: number[][]): void {
  const parents = sets.map((_, index) => index);
  const rootOf = (group: number) => {
    let root = group;
    while (parents[root] !== root) root = parents[root];
    parents[group] = root;
    return root;
  };
  sets.forEach((members, group) => {
    for (const index of members) {
      rectangles[index].group ??= group;
      parents[rootOf(rectangles[index].group)] = group;
    }
  });
  for (const rectangle of rectangles) if (rectangle.group !== undefined) rectangle.group = rootOf(rectangle.group);
}

/** Places sprites on pages. The frames of an animation stay on one page, as PixiJS looks for them nowhere else. */
export function layOutSprites<S extends Sprite>(
  sprites: readonly S[],
  animations: Map<string, string[]>,
  { extrude, ...options }: PackOptions & { extrude: number },
): Layout<S> {
  const distinct = [...new Map(sprites.map((sprite) => [sprite.hash, sprite])).values()];
  const slotByHash = new Map(distinct.map(({ hash }, slot) => [hash, slot]));
  const slotByName = new Map(sprites.map(({ name, hash }) => [name, slotByHash.get(hash)]));
  const slotOf = (name: string) => slotByName.get(name) as number;
  const rectangles = distinct.map(({ kept }) => ({
    width: kept.width + 2 * extrude,
    height: kept.height + 2 * extrude,
  }));
  joinGroups(
    rectangles,
    [...animations.values()].map((frames) => frames.map(slotOf)),
  );

  const { pages, placements } = packRectangles(rectangles, options);
  const frames = sprites.map((sprite) => {
    const { page, x, y, rotated } = placements[slotOf(sprite.name)];
    return { sprite, page, x: x + extrude, y: y + extrude, rotated };
  });
  return { pages, stored: distinct.map((sprite, slot) => ({ sprite, ...placements[slot] })), frames };
}
