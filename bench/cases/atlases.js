import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { PNG } from 'pngjs';
import {
  BENCH,
  bytesIn,
  duration,
  filesIn,
  megabytes,
  ratioRow,
  remove,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

const GAME = shared('corpus/game2d');
const FOLDERS = ['sprites/ninja-adventure', 'sprites/platformer', 'sprites/space-shooter', 'ui'];
/** It is in the largest atlas, which is the slowest to redo. */
const EDITED = 'Base pack (360 assets)/Items/bomb.png';

const ASSETPACK_CONFIG = `import { pixiPipes } from '@assetpack/core/pixi';
export default {
  entry: 'assets',
  output: 'build',
  pipes: pixiPipes({
    cacheBust: false,
    resolutions: { default: 1 },
    texturePacker: { texturePacker: { nameStyle: 'relative' }, resolutionOptions: { maximumTextureSize: 4096 } },
  }),
};`;

function copySprites(folder, to, limit) {
  const sprites = filesIn(join(GAME, folder), /\.png$/).slice(0, limit);
  return sprites.map((path) => {
    const copy = join(to, relative(join(GAME, folder), path));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(path, copy);
    return copy;
  });
}

/** Gives the middle pixel a colour that it has not had, so that no cache holds the result. */
function editSprite(path, run) {
  const png = PNG.sync.read(readFileSync(path));
  png.data.set([run, 1, 254, 255], ((png.height >> 1) * png.width + (png.width >> 1)) * 4);
  writeFileSync(path, PNG.sync.write(png));
}

export default async function* atlases() {
  const kiln = scratch('atlases-kiln', { 'kiln.toml': '[atlas]\nfolders = ["sprites/*", "ui"]\n' });
  const peer = scratch('atlases-assetpack', { 'config.js': ASSETPACK_CONFIG });
  const peerFolder = (folder) => join(peer, 'assets', `${folder}{tps}{nc}`);
  const sprites = FOLDERS.flatMap((folder) => copySprites(folder, join(kiln, 'assets', folder)));
  for (const folder of FOLDERS) copySprites(folder, peerFolder(folder));
  const timePeer = (before) =>
    timeProcess([process.execPath, join(BENCH, 'assetpack.js'), join(peer, 'config.js')], {
      cwd: peer,
      before,
    });

  const cold = [timeKiln(kiln, { cold: true }), 'AssetPack', timePeer(() => remove(peer, '.assetpack', 'build'))];
  const [ours, theirs] = [kiln, peer].map((folder) => bytesIn(join(folder, 'build'), /\.png$/));
  yield ratioRow(`${sprites.length.toLocaleString('en')} sprites into atlases, cold`, ...cold, 15, {
    note: `${megabytes(ours)} of PNG against ${megabytes(theirs)}`,
    met: ours <= theirs,
  });

  yield ratioRow(
    'One of those sprites edited',
    timeKiln(kiln, { before: (run) => editSprite(join(kiln, 'assets/sprites/platformer', EDITED), run) }),
    'AssetPack',
    timePeer((run) => editSprite(join(peerFolder('sprites/platformer'), EDITED), run)),
    20,
  );

  const small = scratch('atlases-small', { 'kiln.toml': '[atlas]\nfolders = ["hero"]\n' });
  const [first] = copySprites('sprites/platformer', join(small, 'assets/hero'), 300);
  timeKiln(small, { runs: 1 });
  const { seconds } = timeKiln(small, { before: (run) => editSprite(first, run) });
  yield {
    work: 'One sprite edited in an atlas of 300',
    kiln: duration(seconds),
    peer: '',
    result: duration(seconds),
    target: 'under 300 ms',
    met: seconds < 0.3,
  };
}
