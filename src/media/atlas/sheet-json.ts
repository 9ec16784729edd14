import type { Size } from '../image/image.ts';
import type { Borders, Layout } from './layout.ts';

export interface Sheet {
  layout: Layout;
  scale: number;
  /** The file name of each page's image. */
  images: string[];
  animations: Map<string, string[]>;
}

const sizeJson = ({ width, height }: Size) => ({ w: width, h: height });

/** Phaser takes the centre rectangle in this sheet's pixels. PixiJS takes the borders, and scales them itself. */
function centreOf(borders: Borders, { width, height }: Size, scale: number) {
  const [x, y, right, bottom] = [borders.left, borders.top, borders.right, borders.bottom].map((side) =>
    Math.round(side * scale),
  );
  return { x, y, w: Math.max(0, width - x - right), h: Math.max(0, height - y - bottom) };
}

/** A rotated frame gives its upright width and height. */
function frameJson({ sprite, x, y, rotated }: Layout['frames'][number], scale: number) {
  const { kept, source, pivot, borders } = sprite;
  return {
    frame: { x, y, ...sizeJson(kept) },
    rotated,
    trimmed: kept.width !== source.width || kept.height !== source.height,
    spriteSourceSize: { x: kept.x, y: kept.y, ...sizeJson(kept) },
    sourceSize: sizeJson(source),
    ...(pivot && { anchor: { x: pivot[0], y: pivot[1] }, pivot: { x: pivot[0], y: pivot[1] } }),
    ...(borders && { borders, scale9Borders: centreOf(borders, source, scale) }),
  };
}

/** One page in TexturePacker's JSON hash format, with the animations that lie wholly on it. */
export function pageJson({ layout, scale, images, animations }: Sheet, page: number) {
  const onPage = layout.frames.filter((frame) => frame.page === page);
  const frames = Object.fromEntries(onPage.map((frame) => [frame.sprite.name, frameJson(frame, scale)]));
  const whole = [...animations].filter(([, names]) => names.every((name) => Object.hasOwn(frames, name)));
  const size = sizeJson(layout.pages[page]);
  return {
    frames,
    ...(whole.length > 0 && { animations: Object.fromEntries(whole) }),
    meta: { app: 'kiln', version: '1.0', image: images[page], format: 'RGBA8888', size, scale: String(scale) },
  };
}

/** The `textures` list from which Phaser's `load.multiatlas` reads every page. */
export function multiatlasJson(pages: ReturnType<typeof pageJson>[]) {
  return pages.map(({ frames, meta: { image, format, size, scale } }) => ({
    image,
    format,
    size,
    scale: Number(scale),
    frames: Object.entries(frames).map(([filename, frame]) => ({ filename, ...frame })),
  }));
}
