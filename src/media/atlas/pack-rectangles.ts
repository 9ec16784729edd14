import { alignUp } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { Size } from '../image/image.ts';
import { Skyline } from './skyline.ts';

export type { Size };

export interface Rectangle extends Size {
  /** Rectangles of one group share a page, unless they are too many for one. */
  group?: number;
}

export interface PackOptions {
  /** The longest side of a page. */
  maxSize: number;
  /** Free pixels between rectangles. */
  padding?: number;
  /** Free pixels along a page's edges. */
  border?: number;
  /** Allows a quarter turn, after which a rectangle covers `height` by `width`. */
  rotate?: boolean;
  powerOfTwo?: boolean;
  square?: boolean;
  /** Page sides are multiples of this, as block compression needs. */
  multiple?: number;
}

export interface Placement {
  page: number;
  x: number;
  y: number;
  rotated: boolean;
}

export interface Packing {
  pages: Size[];
  /** In the order of the sizes given. A rectangle with no area lies at the origin of page 0. */
  placements: Placement[];
}

/** A rectangle as it will lie, with its padding. */
interface Box extends Size {
  index: number;
  rotated: boolean;
  group?: number;
}

interface Page extends Size {
  placed: { box: Box; x: number; y: number }[];
  left: Box[];
}

const DEFAULTS = { padding: 0, border: 0, rotate: false, powerOfTwo: false, square: false, multiple: 1 };

/** Page widths to try, as factors of the side of a square with no waste. */
const WIDTH_FACTORS = [1, 1.04, 1.1, 1.2, 1.4, 0.85];

const area = ({ width, height }: Size) => width * height;

/** The longest side that a rectangle may have. Callers check against it to name the culprit. */
export function longestSide(options: PackOptions): number {
  const { maxSize, powerOfTwo, multiple, border } = { ...DEFAULTS, ...options };
  return (powerOfTwo ? 2 ** Math.floor(Math.log2(maxSize)) : maxSize - (maxSize % multiple)) - 2 * border;
}

function roundSide(side: number, { powerOfTwo, multiple }: Required<PackOptions>): number {
  return powerOfTwo ? 2 ** Math.ceil(Math.log2(Math.max(side, multiple))) : alignUp(side, multiple);
}

/** Places what fits within `width`, and cuts the page down to what was used. */
function fillPage(boxes: Box[], width: number, options: Required<PackOptions>): Page {
  const { padding, border, square } = options;
  const skyline = new Skyline(width + padding, longestSide(options) + padding);
  const page: Page = { width: 1, height: 1, placed: [], left: [] };
  for (const box of boxes) {
    const at = skyline.place(box.width, box.height);
    if (!at) {
      page.left.push(box);
      continue;
    }
    page.placed.push({ box, x: at.x + border, y: at.y + border });
    page.width = Math.max(page.width, at.x + box.width - padding + 2 * border);
    page.height = Math.max(page.height, at.y + box.height - padding + 2 * border);
  }
  if (square) page.width = page.height = Math.max(page.width, page.height);
  return { ...page, width: roundSide(page.width, options), height: roundSide(page.height, options) };
}

/** Takes as many whole groups as fit, tallest first, and fills the gaps with loose boxes. */
function fillWithGroups(boxes: Box[], options: Required<PackOptions>): Page {
  const limit = longestSide(options);
  if (boxes.every(({ group }) => group === undefined)) return fillPage(boxes, limit, options);
  const groupRanks = new Map<number | Box, number>();
  const ranks = boxes.map((box, index) => {
    const key = box.group ?? box;
    if (!groupRanks.has(key)) groupRanks.set(key, index);
    return groupRanks.get(key) as number;
  });
  const before = (rank: number) => boxes.filter((_, index) => ranks[index] < rank);
  // The first group is taken even if it overflows, so that every page makes progress.
  let taken = 1;
  for (let tooMany = boxes.length + 1; tooMany - taken > 1;) {
    const middle = (taken + tooMany) >> 1;
    if (fillPage(before(middle), limit, options).left.length === 0) taken = middle;
    else tooMany = middle;
  }
  const loose = boxes.filter((box, index) => ranks[index] >= taken && box.group === undefined);
  const page = fillPage([...before(taken), ...loose], limit, options);
  const placed = new Set(page.placed.map(({ box }) => box));
  return { ...page, left: boxes.filter((box) => !placed.has(box)) };
}

/** The smallest page found that takes every box, or else a full page. */
function nextPage(boxes: Box[], options: Required<PackOptions>): Page {
  const limit = longestSide(options);
  const exactSide = Math.sqrt(boxes.reduce((sum, box) => sum + area(box), 0));
  if (exactSide > limit + options.padding) return fillWithGroups(boxes, options);
  // Rounded, so that resizing one rectangle seldom changes the page's width and moves all the others.
  const side = alignUp(exactSide, 2 ** Math.max(0, 26 - Math.clz32(exactSide)));
  const widest = boxes.reduce((most, box) => Math.max(most, box.width - options.padding), 0);
  const edges = 2 * options.border;
  const widths = [...WIDTH_FACTORS, ...(options.powerOfTwo ? [0.5, 2] : [])].map((factor) =>
    Math.min(limit, roundSide(Math.max(widest, Math.ceil(side * factor)) + edges, options) - edges),
  );
  let best: Page | undefined;
  for (const width of new Set([...widths, limit])) {
    // The full width gives a needlessly flat page, so it is the last resort.
    if (best && !widths.includes(width)) break;
    const page = fillPage(boxes, width, options);
    if (page.left.length === 0 && (!best || area(page) < area(best))) best = page;
  }
  return best ?? fillWithGroups(boxes, options);
}

function fillPages(
  sizes: readonly Rectangle[],
  turns: (size: Size) => boolean,
  options: Required<PackOptions>,
): Page[] {
  let boxes = sizes.flatMap((size, index): Box[] => {
    if (area(size) === 0) return [];
    const rotated = turns(size);
    const width = (rotated ? size.height : size.width) + options.padding;
    const height = (rotated ? size.width : size.height) + options.padding;
    return [{ index, rotated, width, height, group: size.group }];
  });
  // The sort is stable, so the frames of an animation stay side by side, where they compress best.
  boxes.sort((a, b) => b.height - a.height || b.width - a.width);
  const pages: Page[] = [];
  do {
    const page = nextPage(boxes, options);
    pages.push(page);
    boxes = page.left;
  } while (boxes.length > 0);
  return pages;
}

/**
 * Lays rectangles out on as few and as small pages as it can find. There is always at least one page.
 *
 * @example
 * const { pages, placements } = packRectangles(images, { maxSize: 2048, padding: 2 });
 */
export function packRectangles(sizes: readonly Rectangle[], packOptions: PackOptions): Packing {
  const options = { ...DEFAULTS, ...packOptions };
  const limit = longestSide(options);
  const tooLarge = sizes.find(({ width, height }) => !(Math.max(width, height) <= limit));
  if (tooLarge) {
    throw new KilnError(`${tooLarge.width}×${tooLarge.height} pixels do not fit a page of ${options.maxSize}`);
  }

  const orientations: ((size: Size) => boolean)[] = [() => false];
  if (options.rotate) {
    orientations.push(
      ({ width, height }) => height > width,
      ({ width, height }) => width > height,
    );
  }
  const totalArea = (pages: Page[]) => pages.reduce((sum, page) => sum + area(page), 0);
  const [pages] = orientations
    .map((turns) => fillPages(sizes, turns, options))
    .sort((a, b) => a.length - b.length || totalArea(a) - totalArea(b));

  const placements = sizes.map((): Placement => ({ page: 0, x: 0, y: 0, rotated: false }));
  pages.forEach(({ placed }, page) => {
    for (const { box, x, y } of placed) placements[box.index] = { page, x, y, rotated: box.rotated };
  });
  return { pages: pages.map(({ width, height }) => ({ width, height })), placements };
}
