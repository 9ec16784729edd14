// Writes small TrueType fonts, so that tests know every outline exactly.
import { deflateSync } from 'node:zlib';

const u16 = (...values) => Buffer.from(values.flatMap((value) => [(value >> 8) & 255, value & 255]));
const u32 = (...values) => u16(...values.flatMap((value) => [value >>> 16, value]));
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);

/** A clockwise contour. A point is `[x, y]`, or `[x, y, 'off']` for a control point. */
export const box = (left, bottom, right, top) => [
  [left, bottom],
  [left, top],
  [right, top],
  [right, bottom],
];
/** Four quadratic curves: a rounded shape with no corner. */
export const blob = (...bounds) => box(...bounds).map((point) => [...point, 'off']);

const leftOf = (contours) => (contours.length ? Math.min(...contours.flat().map(([x]) => x)) : 0);

function glyphData(contours) {
  if (contours.length === 0) return Buffer.alloc(0);
  const points = contours.flat();
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const deltas = (values) => values.map((value, index) => value - (values[index - 1] ?? 0));
  const ends = contours.map((_, index) => contours.slice(0, index + 1).flat().length - 1);
  const header = u16(contours.length, Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys), ...ends, 0);
  const flags = points.map((point) => (point[2] ? 0 : 1));
  return padded(join(header, flags, u16(...deltas(xs), ...deltas(ys))));
}

/** One `kern` feature for Latin, with a subtable for each `[first glyph, second glyph, amount]`. */
function gpos(pairs) {
  const scripts = join(u16(1), 'latn', u16(8, 4, 0, 0, 0xffff, 1, 0));
  const features = join(u16(1), 'kern', u16(8, 0, 1, 0));
  const subtables = pairs.map(([first, second, amount]) => u16(1, 18, 4, 0, 1, 12, 1, second, amount, 1, 1, first));
  const lookups = join(
    u16(1, 4, 2, 0, pairs.length, ...pairs.map((_, at) => 6 + 2 * pairs.length + 24 * at)),
    ...subtables,
  );
  return join(u16(1, 0, 10, 10 + scripts.length, 10 + scripts.length + features.length), scripts, features, lookups);
}

function tablesOf(shapes, { kerning = {}, legacyKerning = false } = {}) {
  const characters = Object.keys(shapes).sort((a, b) => a.codePointAt(0) - b.codePointAt(0));
  const glyphs = [[], ...characters.map((character) => shapes[character])];
  const data = glyphs.map(glyphData);
  const groups = characters.flatMap((character, index) => [
    character.codePointAt(0),
    character.codePointAt(0),
    index + 1,
  ]);
  const pairs = Object.entries(kerning).map(([pair, amount]) => [
    ...[...pair].map((character) => characters.indexOf(character) + 1),
    amount,
  ]);
  const kern = u16(0, 1, 0, 14 + 6 * pairs.length, 1, pairs.length, 0, 0, 0, ...pairs.flat());
  return Object.entries({
    ...(pairs.length > 0 && (legacyKerning ? { kern } : { GPOS: gpos(pairs) })),
    cmap: join(u16(0, 1, 3, 10), u32(12), u16(12, 0), u32(16 + 4 * groups.length, 0, characters.length, ...groups)),
    glyf: join(...data),
    head: join(u32(0x10000, 0, 0, 0x5f0f3cf5), u16(0, 1000), Buffer.alloc(16), u16(0, 0, 1000, 1000, 0, 8, 2, 1, 0)),
    hhea: join(u16(1, 0, 800, -200, 100), Buffer.alloc(24), u16(glyphs.length)),
    hmtx: u16(...glyphs.flatMap((contours) => [1000, leftOf(contours)])),
    loca: u32(0, ...data.map((_, index) => join(...data.slice(0, index + 1)).length)),
    maxp: join(u16(1, 0, glyphs.length, 64, 8), Buffer.alloc(22)),
  }).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** `shapes` maps characters to contours, in an em of 1000 units. Every glyph advances one em. */
export function buildFont(shapes, options) {
  const tables = tablesOf(shapes, options);
  let offset = 12 + 16 * tables.length;
  const directory = tables.map(([tag, bytes]) => {
    offset += padded(bytes).length;
    return join(tag, u32(0, offset - padded(bytes).length, bytes.length));
  });
  return join(u16(1, 0, tables.length, 0, 0, 0), ...directory, ...tables.map(([, bytes]) => padded(bytes)));
}

export function buildWoff(shapes, options) {
  const tables = tablesOf(shapes, options).map(([tag, bytes]) => {
    const packed = deflateSync(bytes);
    return { tag, size: bytes.length, stored: packed.length < bytes.length ? packed : bytes };
  });
  let offset = 44 + 20 * tables.length;
  const directory = tables.map(({ tag, size, stored }) => {
    offset += padded(stored).length;
    return join(tag, u32(offset - padded(stored).length, stored.length, size, 0));
  });
  const header = join('wOFF', u32(0x10000, offset), u16(tables.length, 0), u32(buildFont(shapes, options).length));
  return join(header, Buffer.alloc(24), ...directory, ...tables.map(({ stored }) => padded(stored)));
}
