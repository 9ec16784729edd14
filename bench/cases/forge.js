import { join } from 'node:path';
import {
  BENCH,
  bytesIn,
  filesIn,
  inTurns,
  megabytes,
  ratioRow,
  remove,
  SYSTEM_PYTHON,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

const PNG = /\.png$/;

export default async function* forge() {
  const corpus = shared('corpus/game2d');
  const folder = scratch('forge', { 'pipeline.toml': `[pipeline]\nsource_dir = ${JSON.stringify(corpus)}\n` });
  const [kiln, peer] = inTurns(
    5,
    () => timeKiln(folder, { runs: 1, before: () => remove(folder, '.forge-cache', 'assets') }),
    () =>
      timeProcess([SYSTEM_PYTHON, join(BENCH, 'pillow-baseline.py'), corpus, 'peer'], {
        cwd: folder,
        runs: 1,
        before: () => remove(folder, 'peer'),
      }),
  );
  const [ours, theirs] = [join(folder, 'assets/processed'), join(folder, 'peer')];
  const work = `${filesIn(corpus, PNG).length} sprites to PNG mip chains, under Forge's defaults`;
  yield ratioRow(work, kiln, 'Pillow', peer, 4, {
    note: `${megabytes(bytesIn(ours, PNG))} against ${megabytes(bytesIn(theirs))}`,
    met: filesIn(ours, PNG).length === filesIn(theirs).length,
  });
}
