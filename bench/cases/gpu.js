import { copyFileSync, cpSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import sharp from 'sharp';
import { runTool } from '../../test/support/system.js';
import { psnr, readKtx2 } from '../../test/support/textures.js';
import {
  BENCH,
  duration,
  filesIn,
  inTurns,
  ratioRow,
  SYSTEM_PYTHON,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

const GAME_3D = shared('corpus/game3d');
const TEXTURES = filesIn(GAME_3D, /\.(png|jpg)$/);
/** AssetPack takes too long for them all, so it gets part of a photo, a normal map and a flat palette. */
const ASSETPACK_SAMPLE = ['dutch_ship_medium_hull_diff_1k.jpg', 'WaterBottle_normal.png', 'knight_texture.png'];
const DDS_HEADER_BYTES = 148;
const CHANNELS = { bc1: [0, 1, 2], bc7: [0, 1, 2, 3] };
const BC7_WITH_MIPS = '[texture]\ncompression = "bc7"\ngenerate_mipmaps = true\n';

const ASSETPACK_CONFIG = `import { compress } from '@assetpack/core/image';
export default {
  entry: 'assets',
  output: 'peer',
  cache: false,
  pipes: [compress({ png: 'skip', jpg: 'skip', webp: false, bc7: true })],
};
`;

async function load(path) {
  const { data, info } = await sharp(path)
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

const pixelsIn = (images) => images.reduce((sum, { width, height }) => sum + width * height, 0);

/** Of the error in all the images together, as Pillow decodes their blocks. */
function pooledPsnr(images, blocks, format, channels = CHANNELS[format]) {
  const noise = images.map(({ width, height, data }, index) => {
    const args = [join(BENCH, 'decode-bc.py'), format.slice(2), `${width}`, `${height}`];
    const decoded = runTool(SYSTEM_PYTHON, args, { input: blocks[index], encoding: 'buffer' });
    return width * height * 10 ** (-psnr(data, decoded, channels) / 10);
  });
  return -10 * Math.log10(noise.reduce((sum, part) => sum + part) / pixelsIn(images));
}

/** The encoders are not part of the package's interface, so they are bundled from source, to run from dist/. */
async function importEncoders() {
  const root = join(BENCH, '..');
  const outfile = join(scratch('gpu-encoders'), 'dist/encoders.js');
  const contents = `export * from './src/media/gpu/blocks.ts'; export * from './src/media/gpu/basis-blocks.ts';`;
  await build({
    stdin: { contents, resolveDir: root },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  copyFileSync(join(root, 'dist/blocks.wasm'), join(outfile, '../blocks.wasm'));
  return import(pathToFileURL(outfile));
}

function atlasPages() {
  const folder = scratch('gpu-atlases', { 'kiln.toml': '[atlas]\nfolders = ["sprites/*", "ui"]\nmax_size = 2048\n' });
  for (const name of ['sprites', 'ui'])
    cpSync(shared(`corpus/game2d/${name}`), join(folder, 'assets', name), { recursive: true });
  timeKiln(folder, { runs: 1 });
  return filesIn(join(folder, 'build/assets'), /-\d+\.png$/);
}

/** Each image's fastest of three passes, so that neither encoder is charged for warming up. */
async function timeEncoder(images, encode) {
  const times = images.map(() => Number.POSITIVE_INFINITY);
  const blocks = [];
  for (let pass = 0; pass < 3; pass++) {
    for (const [index, image] of images.entries()) {
      const start = performance.now();
      blocks[index] = await encode(image);
      times[index] = Math.min(times[index], performance.now() - start);
    }
  }
  return { seconds: times.reduce((sum, time) => sum + time) / 1000, blocks };
}

async function againstBasis(what, images, format, { encodeBlocks, encodeBasisBlocks }) {
  const kiln = await timeEncoder(images, (image) => encodeBlocks(image, format));
  const basis = await timeEncoder(images, (image) => encodeBasisBlocks(image, { format, srgb: false, level: 0 }));
  const [ours, theirs] = [kiln, basis].map(({ blocks }) => pooledPsnr(images, blocks, format));
  const speed = ({ seconds }) => (pixelsIn(images) / seconds / 1e6).toFixed(0);
  return ratioRow(`${images.length} ${what} to ${format.toUpperCase()}, one thread`, kiln, 'Basis', basis, 3, {
    note: `${speed(kiln)} Mpx/s at ${ours.toFixed(2)} dB against ${speed(basis)} at ${theirs.toFixed(2)}`,
    met: ours >= theirs - 1,
  });
}

const topLevelOf = (folder, stem) => readKtx2(readFileSync(join(folder, `build/assets/${stem}.ktx2`))).images[0][0];

function timeAllTextures() {
  const folder = scratch('gpu-all', { 'kiln.toml': BC7_WITH_MIPS });
  mkdirSync(join(folder, 'assets'));
  for (const path of TEXTURES)
    copyFileSync(path, join(folder, 'assets', relative(GAME_3D, path).replace(/[\\/]/g, '-')));
  return timeKiln(folder, { cold: true });
}

// AssetPack's BC7 encoder is a native program that needs libomp5 on Debian.
async function againstAssetPack(images) {
  const kiln = timeAllTextures();
  const folder = scratch('gpu-assetpack', { 'assetpack.config.js': ASSETPACK_CONFIG, 'kiln.toml': BC7_WITH_MIPS });
  mkdirSync(join(folder, 'assets'));
  const command = [process.execPath, join(BENCH, 'assetpack.js'), join(folder, 'assetpack.config.js')];
  const startUp = timeProcess(command, { cwd: folder }).seconds;

  const sample = [];
  for (const [index, name] of ASSETPACK_SAMPLE.entries()) {
    const part = join(folder, `assets/${index}.png`);
    await sharp(TEXTURES.find((path) => basename(path) === name))
      .extract({ left: 256, top: 256, width: 256, height: 256 })
      .toFile(part);
    sample.push(await load(part));
  }
  const peer = timeProcess(command, { cwd: folder, runs: 1 });
  // Its start-up is paid once, so only the rest is scaled.
  const seconds = startUp + ((peer.seconds - startUp) * pixelsIn(images)) / pixelsIn(sample);

  timeKiln(folder, { runs: 1 });
  const ours = pooledPsnr(
    sample,
    sample.map((_, index) => topLevelOf(folder, index)),
    'bc7',
  );
  const theirs = pooledPsnr(
    sample,
    sample.map((_, index) => readFileSync(join(folder, `peer/${index}.bc7.dds`)).subarray(DDS_HEADER_BYTES)),
    'bc7',
  );
  return ratioRow(
    `${images.length} large textures to BC7 with mips`,
    kiln,
    'AssetPack, no mips, estimated',
    { seconds },
    50,
    {
      note: `scaled by pixels from ${duration(peer.seconds)} for ${sample.length} parts of 256²; on those, ${ours.toFixed(2)} dB against ${theirs.toFixed(2)}`,
    },
  );
}

async function oneLargeImage(images, effort, target) {
  const tiles = images.filter(
    ({ width, height }, index) => width === 1024 && height === 1024 && TEXTURES[index].endsWith('.jpg'),
  );
  const raw = { width: 1024, height: 1024, channels: 4 };
  const places = Array.from({ length: 16 }, (_, at) => ({
    input: tiles[at % tiles.length].data,
    raw,
    left: (at % 4) * 1024,
    top: (at >> 2) * 1024,
  }));
  const folder = scratch('gpu-large', { 'kiln.toml': `${BC7_WITH_MIPS}effort = "${effort}"\n` });
  const source = join(folder, 'assets/large.jpg');
  mkdirSync(join(folder, 'assets'));
  await sharp({ create: { width: 4096, height: 4096, channels: 3, background: 'black' } })
    .composite(places)
    .jpeg({ quality: 95 })
    .toFile(source);

  const timers = ['1', '2'].map((jobs) => () => timeKiln(folder, { cold: true, runs: 1, args: ['build', '-j', jobs] }));
  const [one, two] = inTurns(effort === 'fast' ? 11 : 3, ...timers);
  const quality = pooledPsnr([await load(source)], [topLevelOf(folder, 'large')], 'bc7');
  return ratioRow(`One 4096² image to BC7 with mips, ${effort}, two threads`, two, 'one thread', one, target, {
    note: `${(two.cpuSeconds / two.seconds).toFixed(2)} cores busy; ${quality.toFixed(2)} dB`,
  });
}

export default async function* gpu() {
  const encoders = await importEncoders();
  const textures = await Promise.all(TEXTURES.map(load));
  const pages = await Promise.all(atlasPages().map(load));
  for (const format of ['bc7', 'bc1']) {
    yield await againstBasis('large textures', textures, format, encoders);
    yield await againstBasis('atlas pages', pages, format, encoders);
  }
  yield await againstAssetPack(textures);
  // Decoding and mips stay on one thread, and are much of the fast effort's time.
  yield await oneLargeImage(textures, 'fast', 1.05);
  yield await oneLargeImage(textures, 'best', 1.4);
}
