import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { ImageInfo } from './formats.ts';
import type { Image8 } from './image.ts';

const MAPPED = 1;
const GREY = 3;
const RUN_LENGTH = 8;
const BITS_BY_KIND = [[], [8, 16], [15, 16, 24, 32], [8, 16]];
const LONGEST_RUN = 128;

function readHeader(reader: ByteReader) {
  const [idLength, hasMap, type] = [reader.u8(), reader.u8(), reader.u8()];
  const map = { first: reader.u16(), length: reader.u16(), bits: reader.u8() };
  reader.skip(4);
  const [width, height, bits, flags] = [reader.u16(), reader.u16(), reader.u8(), reader.u8()];
  const kind = type & ~RUN_LENGTH;
  const hasUsableMap = hasMap === 1 && BITS_BY_KIND[2].includes(map.bits);
  if (hasMap > 1 || !BITS_BY_KIND[kind]?.includes(bits) || (kind === MAPPED && !hasUsableMap)) {
    throw new KilnError(`the TGA is damaged, or is not a TGA (image type ${type}, ${bits} bits a pixel)`);
  }
  reader.skip(idLength);
  const mapBytes = reader.bytes(hasMap * map.length * Math.ceil(map.bits / 8));
  return { kind, packed: type >= RUN_LENGTH, map, mapBytes, width, height, bits, flags };
}

export function tgaInfo(bytes: Uint8Array): ImageInfo {
  const { width, height, kind } = readHeader(new ByteReader(bytes, 'TGA'));
  return { format: 'tga', width, height, depth: 8, frames: 1, grey: kind === GREY };
}

function unpackRuns(reader: ByteReader, count: number, size: number): Uint8Array {
  if (count > reader.remaining * LONGEST_RUN) throw new KilnError('the TGA ends early');
  const { source } = reader;
  const stored = new Uint8Array(count * size);
  for (let to = 0; to < stored.length;) {
    const packet = reader.u8();
    const length = Math.min(((packet & 0x7f) + 1) * size, stored.length - to);
    const literal = packet & 0x80 ? size : length;
    const from = reader.skip(literal);
    for (let at = 0; at < length; at++, to++) stored[to] = at < literal ? source[from + at] : stored[to - size];
  }
  return stored;
}

function toRgba(stored: Uint8Array, bits: number, grey: boolean, hasAlphaBit: boolean): Uint8Array {
  const size = Math.ceil(bits / 8);
  const rgba = new Uint8Array((stored.length / size) * 4);
  for (let from = 0, to = 0; from < stored.length; from += size, to += 4) {
    if (grey) {
      rgba[to] = rgba[to + 1] = rgba[to + 2] = stored[from];
      rgba[to + 3] = size === 2 ? stored[from + 1] : 255;
    } else if (size === 2) {
      const value = stored[from] | (stored[from + 1] << 8);
      for (let channel = 0; channel < 3; channel++) {
        rgba[to + channel] = Math.round((((value >> (10 - 5 * channel)) & 31) * 255) / 31);
      }
      rgba[to + 3] = hasAlphaBit && value < 0x8000 ? 0 : 255;
    } else {
      rgba[to] = stored[from + 2];
      rgba[to + 1] = stored[from + 1];
      rgba[to + 2] = stored[from];
      rgba[to + 3] = size === 4 ? stored[from + 3] : 255;
    }
  }
  return rgba;
}

function lookUp(stored: Uint8Array, size: number, palette: Uint32Array, first: number): Uint32Array {
  const pixels = new Uint32Array(stored.length / size);
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    const index = (size === 1 ? stored[pixel] : stored[2 * pixel] | (stored[2 * pixel + 1] << 8)) - first;
    if (index < 0 || index >= palette.length) throw new KilnError('the TGA uses a colour that its palette lacks');
    pixels[pixel] = palette[index];
  }
  return pixels;
}

export function decodeTga(bytes: Uint8Array): Image8 {
  const reader = new ByteReader(bytes, 'TGA');
  const { kind, packed, map, mapBytes, width, height, bits, flags } = readHeader(reader);
  const size = Math.ceil(bits / 8);
  const stored = packed ? unpackRuns(reader, width * height, size) : reader.bytes(width * height * size);
  const declaresAlpha = (flags & 15) > 0;
  const colors = (samples: Uint8Array, depth: number) =>
    new Uint32Array(toRgba(samples, depth, kind === GREY, declaresAlpha && depth === 16).buffer);
  const pixels = kind === MAPPED ? lookUp(stored, size, colors(mapBytes, map.bits), map.first) : colors(stored, bits);

  // Reversing the whole image turns a bottom-up one upright, and mirrors it.
  const bottomUp = (flags & 0x20) === 0;
  const rightToLeft = (flags & 0x10) !== 0;
  if (bottomUp) pixels.reverse();
  if (bottomUp !== rightToLeft) for (let y = 0; y < height; y++) pixels.subarray(y * width, (y + 1) * width).reverse();

  // Some exporters write alpha without declaring it; others pad to 32 bits with zeros.
  const data = new Uint8Array(pixels.buffer);
  if (!declaresAlpha && data.every((value, at) => (at & 3) !== 3 || value === 0)) {
    for (let at = 3; at < data.length; at += 4) data[at] = 255;
  }
  return { width, height, data };
}
