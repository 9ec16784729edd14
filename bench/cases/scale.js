import { cpSync } from 'node:fs';
import { join, relative } from 'node:path';
import { BENCH, duration, filesIn, inTurns, ratioRow, scratch, shared, timeKiln, timeProcess } from '../harness.js';

const ASSETPACK_CONFIG = `import { pixiPipes } from '@assetpack/core/pixi';
export default { entry: 'assets', output: 'build', pipes: pixiPipes({ cacheBust: false, resolutions: { default: 1 } }) };`;

/** Copies of game2d's images in their own folders, as many as it takes. */
function makeProject(name, count, files) {
  const project = scratch(name, files);
  const game = shared('corpus/game2d');
  const images = filesIn(game, /\.png$/);
  for (let index = 0; index < count; index++) {
    const image = images[index % images.length];
    cpSync(image, join(project, 'assets', `${Math.floor(index / images.length)}`, relative(game, image)));
  }
  return project;
}

export default async function* scale() {
  const small = makeProject('scale-small', 5000);
  const cold = timeKiln(small, { cold: true });

  const peer = makeProject('scale-assetpack', 5000, { 'config.js': ASSETPACK_CONFIG });
  const runPeer = () =>
    timeProcess([process.execPath, join(BENCH, 'assetpack.js'), join(peer, 'config.js')], { cwd: peer, runs: 1 });
  runPeer();
  const script = join(scratch('scale-empty', { 'empty.js': '' }), 'empty.js');
  const [idle, empty, idlePeer] = inTurns(
    7,
    () => timeKiln(small, { runs: 3 }),
    () => timeProcess([process.execPath, script]),
    runPeer,
  );
  yield ratioRow('Nothing changed, 5,000 files', idle, 'AssetPack', idlePeer, 15);

  const over = idle.seconds - empty.seconds;
  yield {
    work: 'The same, over an empty Node start',
    kiln: duration(idle.seconds),
    peer: `empty script ${duration(empty.seconds)}`,
    result: duration(over),
    target: 'under 100 ms',
    met: over < 0.1,
  };

  const large = makeProject('scale-large', 50_000);
  for (const [state, base, options] of [
    ['cold', cold, { cold: true, runs: 3 }],
    ['nothing changed', idle, {}],
  ]) {
    const { seconds, megabytes } = timeKiln(large, options);
    yield {
      work: `50,000 files, ${state}`,
      kiln: duration(seconds),
      peer: `5,000 files ${duration(base.seconds)}`,
      result: `${(seconds / base.seconds).toFixed(1)}× the time; ${megabytes.toFixed(0)} MB of memory`,
      target: 'at most 12×; under 1 GB',
      met: seconds <= base.seconds * 12 && megabytes < 1000,
    };
  }
}
