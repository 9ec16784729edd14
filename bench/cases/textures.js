import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join, parse, relative } from 'node:path';
import sharp from 'sharp';
import {
  BENCH,
  bytesIn,
  filesIn,
  megabytes,
  ratioRow,
  remove,
  SYSTEM_PYTHON,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

const BYTES_ALLOWED = 1.05;

const ASSETPACK_CONFIG = `import { pixiPipes } from '@assetpack/core/pixi';
export default {
  entry: 'assets',
  output: 'peer',
  cache: false,
  pipes: pixiPipes({
    cacheBust: false,
    resolutions: { default: 1 },
    compression: { png: 'skip', jpg: 'skip', webp: true },
  }),
};
`;

/** A project holding the PNG and JPG textures of the 3D corpus, in one folder. */
function textureProject(name, files) {
  const folder = scratch(name, files);
  const corpus = shared('corpus/game3d');
  mkdirSync(join(folder, 'assets'));
  for (const path of filesIn(corpus, /\.(png|jpg)$/)) {
    copyFileSync(path, join(folder, 'assets', relative(corpus, path).replace(/[\\/]/g, '-')));
  }
  return { folder, sources: filesIn(join(folder, 'assets')) };
}

/** Over the colours as they show on black, so that what lies under clear pixels does not count. */
async function meanPsnr(sources, folder) {
  const pixelsOf = (path) => sharp(path).flatten().toColourspace('srgb').raw().toBuffer();
  let sum = 0;
  for (const source of sources) {
    const expected = await pixelsOf(source);
    const actual = await pixelsOf(join(folder, `${parse(source).name}.webp`));
    if (actual.length !== expected.length) throw new Error(`${basename(source)} changed size in ${folder}`);
    let squares = 0;
    for (let at = 0; at < expected.length; at++) squares += (expected[at] - actual[at]) ** 2;
    sum += 10 * Math.log10((255 ** 2 * expected.length) / Math.max(1, squares));
  }
  return sum / sources.length;
}

async function toWebp() {
  const { folder, sources } = textureProject('textures-webp', {
    'kiln.toml': '[texture]\noutput_format = "webp"\n',
    'assetpack.config.js': ASSETPACK_CONFIG,
  });
  const kiln = timeKiln(folder, { cold: true });
  const peer = timeProcess([process.execPath, join(BENCH, 'assetpack.js'), join(folder, 'assetpack.config.js')], {
    cwd: folder,
    before: () => remove(folder, 'peer', '.assetpack'),
  });
  const [ours, theirs] = [join(folder, 'build/assets'), join(folder, 'peer')];
  const [bytes, peerBytes] = [bytesIn(ours, /\.webp$/), bytesIn(theirs, /\.webp$/)];
  const [psnr, peerPsnr] = [await meanPsnr(sources, ours), await meanPsnr(sources, theirs)];
  return ratioRow(`${sources.length} large textures to WebP`, kiln, 'AssetPack', peer, 2, {
    note: `${megabytes(bytes)} against ${megabytes(peerBytes)}; ${psnr.toFixed(2)} dB against ${peerPsnr.toFixed(2)}`,
    met: bytes <= peerBytes * BYTES_ALLOWED && psnr >= peerPsnr,
  });
}

function toMipChains() {
  const { folder, sources } = textureProject('textures-mips', {
    'kiln.toml': '[texture]\noutput_format = "png"\ngenerate_mipmaps = true\nmax_size = 2048\n',
  });
  const kiln = timeKiln(folder, { cold: true });
  const peer = timeProcess([SYSTEM_PYTHON, join(BENCH, 'pillow-baseline.py'), 'assets', 'peer'], {
    cwd: folder,
    before: () => remove(folder, 'peer'),
  });
  const [ours, theirs] = [join(folder, 'build/assets'), join(folder, 'peer')];
  const [bytes, peerBytes] = [bytesIn(ours, /\.png$/), bytesIn(theirs)];
  return ratioRow(`${sources.length} large textures to PNG mip chains`, kiln, 'Pillow', peer, 5, {
    note: `${megabytes(bytes)} against ${megabytes(peerBytes)}`,
    met: bytes <= peerBytes * BYTES_ALLOWED && filesIn(ours, /\.png$/).length === filesIn(theirs).length,
  });
}

export default async function* textures() {
  yield await toWebp();
  yield toMipChains();
}
