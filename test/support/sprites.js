import { posix } from 'node:path';
import { PNG } from 'pngjs';
import { seeded } from './random.js';

/** A PNG whose pixels are `paint(x, y)`, as `[r, g, b, a]`. */
export function paintPng(width, height, paint) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) png.data.set(paint(at % width, Math.floor(at / width)), at * 4);
  return PNG.sync.write(png);
}

/** Opaque noise, which shows any shift, turn or flip, inside clear margins of `[left, top, right, bottom]`. */
export function noiseSprite(seed, width, height, [left, top, right, bottom] = [0, 0, 0, 0]) {
  const random = seeded(seed);
  return paintPng(left + width + right, top + height + bottom, (x, y) =>
    x >= left && x < left + width && y >= top && y < top + height ? [...random.bytes(3), 255] : [0, 0, 0, 0],
  );
}

/** RGBA in which clear pixels are black, since trimming drops their colours. */
export function visiblePixels({ width, height, data }) {
  const visible = Buffer.from(data);
  for (let at = 0; at < visible.length; at += 4) if (visible[at + 3] === 0) visible.writeUInt32LE(0, at);
  return { width, height, data: visible };
}

function restoreFrame(page, { frame, rotated, spriteSourceSize: kept, sourceSize: { w: width, h: height } }) {
  const data = Buffer.alloc(width * height * 4);
  for (let y = 0; y < frame.h; y++) {
    for (let x = 0; x < frame.w; x++) {
      const [pageX, pageY] = rotated ? [frame.x + frame.h - 1 - y, frame.y + x] : [frame.x + x, frame.y + y];
      data.writeUInt32LE(
        page.data.readUInt32LE((pageY * page.width + pageX) * 4),
        ((kept.y + y) * width + kept.x + x) * 4,
      );
    }
  }
  return visiblePixels({ width, height, data });
}

/** The pages that an atlas's first JSON file leads to, and each frame as it was before it was packed. */
export function readAtlas(project, file) {
  const beside = (name) => project.output(posix.join(posix.dirname(file), name));
  const first = JSON.parse(project.output(file));
  const sheets = [first, ...(first.meta.related_multi_packs ?? []).map((name) => JSON.parse(beside(name)))];
  const pages = sheets.map(({ meta }) => PNG.sync.read(beside(meta.image)));
  const frames = sheets.flatMap((sheet, page) =>
    Object.entries(sheet.frames).map(([name, frame]) => [name, restoreFrame(pages[page], frame)]),
  );
  return { sheets, pages, frames: Object.fromEntries(frames) };
}
