// Kiln alone, through each way of calling it, from one file up to ten times the corpus.
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  BENCH,
  bytesIn,
  duration,
  filesIn,
  megabytes,
  remove,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

const COPIES = 10;
const VITE = join(BENCH, '../node_modules/vite/bin/vite.js');

const SCRIPTS = {
  'library.mjs': `import { build } from 'kiln-pipeline'; if (!(await build()).ok) process.exit(1);`,
  'read.mjs': `import { open } from 'kiln-pipeline/runtime';
    const assets = await open('game.kpak');
    for (const key of await assets.keys()) await assets.bytes(key);`,
  'vite.config.mjs': `import kiln from 'kiln-pipeline/vite'; export default { plugins: [kiln()], logLevel: 'error' };`,
  'index.html': '<script type="module" src="main.js"></script>',
  'main.js': `import { open } from 'kiln-pipeline/runtime'; open().then(console.log);`,
  'kiln.toml': '[atlas]\nfolders = ["*/game2d/sprites/*", "*/game2d/ui"]\n[package]\nentry = "index.html"\n',
};

function makeProject(name, fill) {
  const folder = scratch(`interfaces-${name}`, SCRIPTS);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(BENCH, '..'), join(folder, 'node_modules/kiln-pipeline'));
  fill(join(folder, 'assets'));
  return folder;
}

const copyCorpus = (copies) => (assets) => {
  for (let copy = 0; copy < copies; copy++) {
    for (const game of ['game2d', 'game3d'])
      cpSync(shared(`corpus/${game}`), join(assets, `${copy}`, game), { recursive: true });
  }
};

function measure(cwd, runs) {
  const kiln = (args, options) => timeKiln(cwd, { args, runs, ...options });
  const node = (args, before) => timeProcess([process.execPath, ...args], { cwd, runs, before });
  return {
    '`kiln build --preset web`, cold': kiln(['--preset', 'web'], { cold: true }),
    '`kiln build`, cold': kiln([], { cold: true }),
    '`build()` from the library, cold': node(['library.mjs'], () => remove(cwd, '.kiln', 'build')),
    '`kiln build`, nothing changed': kiln([], { runs: 3 }),
    '`kiln build`, output folder deleted': kiln([], { before: () => remove(cwd, 'build') }),
    '`kiln bundle`': kiln(['bundle', '-o', 'game.kpak']),
    'The runtime reads every asset from that pack': node(['read.mjs']),
    '`kiln package --target web`, warm cache': kiln(['package', '--target', 'web'], {
      before: () => remove(cwd, 'dist'),
    }),
    '`vite build`, warm cache': node([VITE, 'build'], () => remove(cwd, 'dist')),
    '`kiln report`': kiln(['report']),
  };
}

export default async function* interfaces() {
  const single = makeProject('one', (assets) =>
    cpSync(shared('corpus/game2d/sprites/platformer/Base pack (360 assets)/Items/bomb.png'), join(assets, 'bomb.png')),
  );
  writeFileSync(join(single, 'kiln.toml'), '[package]\nentry = "index.html"\n');
  const [corpus, large] = [1, COPIES].map((copies) => makeProject(`${copies}x`, copyCorpus(copies)));
  const [one, once, tenfold] = [measure(single, 3), measure(corpus, 1), measure(large, 1)];
  const size = `${filesIn(join(large, 'assets')).length.toLocaleString('en')} files, ${megabytes(bytesIn(join(large, 'assets')))}`;
  for (const [index, work] of Object.keys(one).entries()) {
    yield {
      work,
      kiln: `${duration(one[work].seconds)} for one file, ${duration(once[work].seconds)} for both games`,
      peer: '',
      result: `${duration(tenfold[work].seconds)} and ${tenfold[work].megabytes.toFixed(0)} MB for ten copies${index === 0 ? ` (${size})` : ''}`,
    };
  }
}
