import { crc32 } from 'node:zlib';
import type { Image8, Size } from '../image/image.ts';
import { type Packing, type PackOptions, type Placement, packRectangles, type Rectangle } from './pack-rectangles.ts';
import type { Trimmed } from './trim.ts';

export interface Borders {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Sprite extends Trimmed {
  name: string;
  /** Its size before trimming. */
  source: Size;
  /** As fractions of `source`, from the top left. */
  pivot?: [x: number, y: number];
  /** Nine-slice borders, in pixels at scale 1. */
  borders?: Borders;
}

export interface Layout {
  /** Each distinct image once, in the order of `packing.placements`. */
  images: Image8[];
  packing: Packing;
  /** Where each sprite's own pixels lie, inside its extruded border. */
  frames: (Placement & { sprite: Sprite })[];
}

/** Returns each sprite's index in `images`. */
function shareIdentical(sprites: readonly Sprite[], images: Image8[]): number[] {
  const alike = new Map<string, number[]>();
  return sprites.map(({ image }) => {
    const key = `${image.width} ${crc32(image.data)}`;
    const candidates = alike.get(key) ?? [];
    const same = candidates.find((index) => Buffer.compare(images[index].data, image.data) === 0);
    if (same !== undefined) return same;
    alike.set(key, [...candidates, images.length]);
    return images.push(image) - 1;
  });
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
export function layOutSprites(
  sprites: readonly Sprite[],
  animations: Map<string, string[]>,
  { extrude, ...options }: PackOptions & { extrude: number },
): Layout {
  const images: Image8[] = [];
  const slots = shareIdentical(sprites, images);
  const rectangles = images.map(
    ({ width, height }): Rectangle => ({ width: width + 2 * extrude, height: height + 2 * extrude }),
  );
  const slotByName = new Map(sprites.map(({ name }, index) => [name, slots[index]]));
  const sets = [...animations.values()].map((frames) => frames.map((name) => slotByName.get(name) as number));
  joinGroups(rectangles, sets);

  const packing = packRectangles(rectangles, options);
  const frames = sprites.map((sprite, index) => {
    const { page, x, y, rotated } = packing.placements[slots[index]];
    return { sprite, page, x: x + extrude, y: y + extrude, rotated };
  });
  return { images, packing, frames };
}
