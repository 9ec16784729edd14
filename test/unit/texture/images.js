import { crc32 } from 'node:zlib';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import * as v from 'valibot';
import { splitPath } from '../../../src/base/paths.ts';
import { emitTexture } from '../../../src/plugins/texture/cook.ts';
import { textureSettings } from '../../../src/plugins/texture/settings.ts';
import { seeded } from '../../support/random.js';

/** `color(x, y)` returns `[r, g, b]` or `[r, g, b, a]`. */
export function paint(width, height, color, Samples = Uint8Array) {
  const data = new Samples(width * height * 4).fill(-1);
  for (let pixel = 0; pixel < width * height; pixel++)
    data.set(color(pixel % width, Math.floor(pixel / width)), pixel * 4);
  return { width, height, data };
}

/** Smooth, with a little grain and thousands of colours. */
export function photo(width, height) {
  const random = seeded(width);
  return paint(width, height, (x, y) =>
    [(x * 200) / width, (y * 200) / height, 90].map((value) => value + random.below(6)),
  );
}

export function pixelAt({ width, data }, x, y) {
  return [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

export function toPng({ width, height, data }) {
  const bitDepth = data.BYTES_PER_ELEMENT * 8;
  return PNG.sync.write({ width, height, data: Buffer.from(data.slice().buffer) }, { bitDepth });
}

export const fromPng = (bytes) => PNG.sync.read(Buffer.from(bytes), { skipRescale: bytes[24] === 16 });

export const toSharp = ({ width, height, data }) => sharp(data, { raw: { width, height, channels: 4 } });

export async function fromFile(bytes) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

export function chunk(type, data) {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

/** A PNG with one more chunk after its header. */
export function withChunk(png, type, data) {
  return Buffer.concat([png.subarray(0, 33), chunk(type, data), png.subarray(33)]);
}

export function toTga({ type = 2, width, height, bits = 32, flags = 0x28 }, body) {
  const size = [width & 255, width >> 8, height & 255, height >> 8];
  return Buffer.from([0, 0, type, ...Array(9).fill(0), ...size, bits, flags, ...body]);
}

/** Three frames of 8×8: red, green and blue. */
export function animation() {
  const { data } = paint(8, 24, (_, y) => [0, 1, 2].map((channel) => (channel === y >> 3 ? 255 : 0)));
  return sharp(data, { raw: { width: 8, height: 24, channels: 4, pageHeight: 8 } });
}

/** Cooks one file in this process. Returns `{ files, names, meta, warnings }`, with `files` by name. */
export async function cook(name, bytes, settings = {}, options = {}) {
  const [files, warnings] = [{}, []];
  const context = {
    step: (step, input) => step.run(input),
    warn: (message) => warnings.push(message),
    emit(file, data) {
      files[file] = Buffer.from(data);
      return file;
    },
  };
  const origin = splitPath(name);
  const source = bytes instanceof Uint8Array ? { bytes, extension: origin.extension } : bytes;
  const { meta } = await emitTexture(origin.stem, source, v.parse(textureSettings, settings), context, {
    origin,
    ...options,
  });
  return { files, names: Object.keys(files), meta, warnings };
}
