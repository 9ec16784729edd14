import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { encodeBlocks } from '../../../src/media/gpu/blocks.ts';
import { createProject } from '../../support/project.js';
import { seeded } from '../../support/random.js';
import { runTool, SYSTEM_PYTHON, shared } from '../../support/system.js';
import { paint, pngOf, psnr, readKtx2 } from '../../support/textures.js';
import { openGpuDecoder } from '../../support/webgl.js';

const [WIDTH, HEIGHT] = [126, 93];
const SHIP = 'corpus/game3d/vehicles/dutch_ship/textures/dutch_ship_medium_hull';

async function crop(path) {
  const region = { left: 200, top: 300, width: WIDTH, height: HEIGHT };
  return {
    width: WIDTH,
    height: HEIGHT,
    data: await sharp(shared(path)).extract(region).ensureAlpha().raw().toBuffer(),
  };
}

const photo = await crop(`${SHIP}_diff_1k.jpg`);
const normal = await crop(`${SHIP}_nor_gl_1k.jpg`);
/** Alpha that has nothing to do with the colour, and is never so low that colour is bled under it. */
const glass = paint(WIDTH, HEIGHT, (x, y) => [
  ...photo.data.subarray((y * WIDTH + x) * 4).subarray(0, 3),
  140 + 115 * Math.sin(x / 3) * Math.cos(y / 5),
]);

function build(settings, images = { photo, normal, glass }) {
  const files = Object.entries(images).map(([name, image]) => [`assets/${name}.png`, pngOf(image)]);
  const project = createProject({
    'kiln.toml': `[texture]\n${settings}`,
    'assets/normal.png.import.toml': 'role = "normal"',
    ...Object.fromEntries(files),
  });
  project.build();
  return project;
}

/** The least PSNR of the photo, of the normal map's X and Y, and of the glass's colour and alpha. */
const FLOORS = {
  fast: {
    bc1: [38, 31, 38, 39],
    bc3: [38, 31, 38, 39],
    bc7: [45, 37, 39, 38],
    etc1: [38, 31, 38, 40],
    etc2: [38, 31, 38, 40],
    astc: [39, 32, 35, 36],
  },
  best: { bc1: [38, 31, 38, 38], bc7: [46, 39, 39, 38], astc: [39, 32, 35, 36] },
};

function expectFloors(label, [photoPixels, normalPixels, glassPixels], floors) {
  const measured = [
    psnr(photo.data, photoPixels, [0, 1, 2]),
    psnr(normal.data, normalPixels, [0, 1]),
    psnr(glass.data, glassPixels, [0, 1, 2]),
    psnr(glass.data, glassPixels, [3]),
  ];
  for (const [index, floor] of floors.entries()) expect(measured[index], `${label} ${index}`).toBeGreaterThan(floor);
  const leastAlpha = Math.min(...photoPixels.filter((_, at) => at % 4 === 3));
  expect(leastAlpha, `${label} stays opaque`).toBeGreaterThanOrEqual(label === 'best bc7' ? 254 : 255);
}

const NAMES = ['photo', 'normal', 'glass'];

test('WebGL decodes every format in KTX2', async () => {
  const decode = await openGpuDecoder();
  const pixelsOf = (project, name, level = 0) => {
    const { images, vkFormat } = readKtx2(project.output(name));
    return decode(images[level][0], vkFormat, WIDTH >> level || 1, HEIGHT >> level || 1);
  };
  for (const [effort, floors] of Object.entries(FLOORS)) {
    const project = build(
      `compression = ${JSON.stringify(Object.keys(floors))}\neffort = "${effort}"\ngenerate_mipmaps = true`,
    );
    for (const format of Object.keys(floors)) {
      const decoded = await Promise.all(NAMES.map((name) => pixelsOf(project, `${name}.${format}.ktx2`)));
      expectFloors(`${effort} ${format}`, decoded, floors[format]);
      const half = await sharp(pngOf(photo))
        .resize(WIDTH >> 1, HEIGHT >> 1, { fit: 'fill' })
        .raw()
        .toBuffer();
      expect(psnr(half, await pixelsOf(project, `photo.${format}.ktx2`, 1)), format).toBeGreaterThan(32);
    }
  }
  const project = build('compression = ["bc4", "bc5"]', { normal });
  expect(psnr(normal.data, await pixelsOf(project, 'normal.bc4.ktx2'), [0])).toBeGreaterThan(42);
  expect(psnr(normal.data, await pixelsOf(project, 'normal.bc5.ktx2'), [0, 1])).toBeGreaterThan(42);
});

test('hard blocks get a mode that suits them, and exact values stay exact', async () => {
  const decode = await openGpuDecoder();
  const VK_FORMATS = { bc1: 131, bc1a: 133, bc3: 137, bc4: 139, bc7: 145, etc2: 151 };
  const roundTrip = (image, format) =>
    decode(encodeBlocks(image, format), VK_FORMATS[format], image.width, image.height);
  const random = seeded(3);

  const colors = Array.from({ length: 256 }, (_, value) => [value, random.below(256), 255 - value, random.below(256)]);
  const flats = paint(1024, 4, (x) => colors[x >> 2]);
  expect((await roundTrip(flats, 'bc7')).equals(flats.data)).toBe(true);
  expect(psnr(flats.data, await roundTrip(flats, 'bc1'))).toBeGreaterThan(48);
  const gentle = paint(992, 4, (x, y) => [(x >> 2) + (x % 4) + y, 0, 0]);
  expect(psnr(gentle.data, await roundTrip(gentle, 'bc4'), [0])).toBe(Number.POSITIVE_INFINITY);

  // No one line passes through red, green and blue.
  const corners = paint(16, 16, (x, y) => (x % 4 < 2 ? [255, 0, 0] : y % 4 < 2 ? [0, 255, 0] : [0, 0, 255]));
  expect(psnr(corners.data, await roundTrip(corners, 'bc7'))).toBeGreaterThan(40);
  const crossed = paint(16, 16, (x, y) => [(x % 4) * 85, (x % 4) * 40, 20, (y % 4) * 85]);
  expect(psnr(crossed.data, await roundTrip(crossed, 'bc7'), [0, 1, 2, 3])).toBeGreaterThan(45);

  const cutout = paint(64, 64, (x, y) => [x * 4, y * 4, 60, random() < 0.5 ? 0 : 255]);
  for (const format of ['bc1a', 'bc3', 'bc7', 'etc2']) {
    const pixels = await roundTrip(cutout, format);
    expect(psnr(cutout.data, pixels, [3]), format).toBe(Number.POSITIVE_INFINITY);
    const visible = (data) => data.map((value, at) => (cutout.data[at | 3] ? value : 0));
    expect(psnr(visible(cutout.data), visible(pixels)), format).toBeGreaterThan(36);
  }

  // The decoder draws a mode 1 block in each partition: a dark red ramp and a light green one, with random indices.
  const ends = [0, 24, 60, 60, 2, 2, 39, 63, 2, 2, 60, 60];
  for (let partition = 0; partition < 64; partition++) {
    const fields = [partition, ...ends].reduceRight(
      (bits, field) => (bits << 6n) | BigInt(field),
      random.bytes(8).readBigUInt64LE(),
    );
    const bits = (fields << 2n) | 2n;
    const block = Uint8Array.from({ length: 16 }, (_, at) => Number((bits >> BigInt(8 * at)) & 255n));
    const drawn = { width: 4, height: 4, data: await decode(block, VK_FORMATS.bc7, 4, 4) };
    const pixels = await roundTrip(drawn, 'bc7');
    expect(psnr(drawn.data, pixels), `partition ${partition}`).toBeGreaterThan(38);
  }
});

test('Pillow reads the DDS files', () => {
  const script =
    'import sys; from PIL import Image; sys.stdout.buffer.write(Image.open(sys.argv[1]).convert("RGBA").tobytes())';
  const open = (project, name) =>
    runTool(SYSTEM_PYTHON, ['-c', script, project.path(`build/assets/${name}`)], { encoding: 'buffer' });
  // Pillow lacks the sRGB twins of BC1 and BC3.
  const data = build('compression = ["bc1", "bc3"]\ncontainer = "dds"\nrole = "data"\ngenerate_mipmaps = true');
  const color = build('compression = "bc7"\ncontainer = "dds"');
  expectFloors(
    'bc1',
    NAMES.map((name) => open(data, `${name}.bc1.dds`)),
    FLOORS.fast.bc1,
  );
  expectFloors(
    'bc3',
    NAMES.map((name) => open(data, `${name}.bc3.dds`)),
    FLOORS.fast.bc3,
  );
  expectFloors(
    'bc7',
    NAMES.map((name) => open(color, `${name}.dds`)),
    FLOORS.fast.bc7,
  );
  expect(['photo', 'normal'].map((name) => color.output(`${name}.dds`).readUInt32LE(128))).toEqual([99, 98]);

  const two = build('compression = ["bc4", "bc5"]\ncontainer = "dds"', { normal });
  expect(psnr(normal.data, open(two, 'normal.bc4.dds'), [0])).toBeGreaterThan(42);
  expect(psnr(normal.data, open(two, 'normal.bc5.dds'), [0, 1])).toBeGreaterThan(42);
});

test.each([
  ['4x4', [44, 35, 36, 34]],
  ['8x5', [39, 32, 35, 34]],
])('astcenc reads .astc files with %s blocks', async (size, floors) => {
  const project = build(
    `compression = "astc"\ncontainer = "astc"\nastc_block_size = "${size}"\ngenerate_mipmaps = true`,
  );
  const open = (name) => {
    const png = project.path(`${name}.png`);
    runTool('astcenc', [name === 'normal' ? '-dl' : '-ds', project.path(`build/assets/${name}.astc`), png]);
    return sharp(readFileSync(png)).ensureAlpha().raw().toBuffer();
  };
  expectFloors(size, await Promise.all(NAMES.map(open)), floors);
  expect(await open('photo.mip2')).toHaveLength(31 * 23 * 4);
});
