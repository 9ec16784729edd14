import { decompress } from 'fzstd';
import { read } from 'ktx-parse';
import { PNG } from 'pngjs';

/** An RGBA image whose pixels come from `colorAt(x, y)`. Alpha is 255 unless given. */
export function paint(width, height, colorAt) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data.set(colorAt(x, y), (y * width + x) * 4);
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

export function pngOf({ width, height, data }) {
  return PNG.sync.write({ width, height, data: Buffer.from(data) });
}

/** Over the given channels of two RGBA images. */
export function psnr(expected, actual, channels = [0, 1, 2]) {
  if (expected.length !== actual.length) throw new Error(`${actual.length} bytes of pixels, not ${expected.length}`);
  let squares = 0;
  for (let at = 0; at < expected.length; at += 4) {
    for (const channel of channels) squares += (expected[at + channel] - actual[at + channel]) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * channels.length * expected.length) / 4 / squares);
}

/** A KTX2 file as ktx-parse reads it, with `images[level][layer]` taken out of zstd. */
export function readKtx2(bytes) {
  const file = read(new Uint8Array(bytes));
  const count = Math.max(file.layerCount, 1) * file.faceCount;
  const images = file.levels.map(({ levelData }) => {
    const data = file.supercompressionScheme === 2 ? decompress(levelData) : levelData;
    const size = data.length / count;
    return Array.from({ length: count }, (_, index) => data.subarray(index * size, (index + 1) * size));
  });
  return { ...file, images, descriptor: file.dataFormatDescriptor[0] };
}
