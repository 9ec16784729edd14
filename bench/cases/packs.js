import { statSync } from 'node:fs';
import { join } from 'node:path';
import { writePack } from '../../dist/index.js';
import { duration, median, megabytes, remove, scratch, shared, timeKiln, timeProcess } from '../harness.js';

const ENTRIES = 100_000;
const RUNTIME = new URL('../../dist/runtime/index.js', import.meta.url);

// Each run is a new process, so nothing has been compiled or cached by an earlier one.
const OPEN_AND_READ = `
  import { open } from ${JSON.stringify(RUNTIME)};
  const start = performance.now();
  const text = await (await open('many.kpak')).text('levels/77/77777.txt');
  const milliseconds = performance.now() - start;
  if (!text.startsWith('77777 ')) throw new Error('read the wrong entry');
  console.log(milliseconds);`;

export default async function* packs() {
  const cwd = scratch('packs', { 'read.mjs': OPEN_AND_READ });
  const inputs = Array.from({ length: ENTRIES }, (_, n) => ({
    path: `levels/${n % 100}/${n}.txt`,
    bytes: Buffer.from(`${n} `.repeat(40)),
  }));
  await writePack(join(cwd, 'many.kpak'), inputs, { assets: new Map(inputs.map(({ path }) => [path, [path]])) });
  const readOnce = () => Number(timeProcess([process.execPath, 'read.mjs'], { cwd, runs: 1 }).stdout);
  const milliseconds = median(Array.from({ length: 9 }, readOnce));
  yield {
    work: 'Open a `.kpak` of 100,000 entries and read one',
    kiln: duration(milliseconds / 1000),
    peer: '',
    result: 'compressed entry, hash checked, cold process',
    target: 'under 5 ms',
    met: milliseconds < 5,
  };

  for (const game of ['game2d', 'game3d']) {
    const folder = shared(`corpus/${game}`);
    const zip = timeProcess(['zip', '-qr', join(cwd, 'peer.zip'), '.'], {
      cwd: folder,
      before: () => remove(cwd, 'peer.zip'),
    });
    const sizeOf = (name) => megabytes(statSync(join(cwd, name)).size);
    for (const name of ['a.kpak', 'a.zip']) {
      const kiln = timeKiln(cwd, { args: ['bundle', folder, '-o', name], runs: 3 });
      yield {
        work: `Pack the ${game} folder as \`${name.slice(1)}\``,
        kiln: duration(kiln.seconds),
        peer: `zip ${duration(zip.seconds)}`,
        result: `${(zip.seconds / kiln.seconds).toFixed(1)}×; ${sizeOf(name)} against ${sizeOf('peer.zip')}`,
      };
    }
  }
}
