// Runs Kiln beside its peers and prints a Markdown table. `npm run bench -- atlas models` picks cases by name.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { BENCH } from './harness.js';

// The peers' install scripts download programs; the ones measured here come from registry packages.
// `npm ci` would refuse the lock file, which lacks one peer's builds for other systems.
if (!existsSync(join(BENCH, 'node_modules')))
  execSync('npm install --no-save --ignore-scripts', { cwd: BENCH, stdio: 'inherit' });

const wanted = process.argv.slice(2);
const cases = readdirSync(join(BENCH, 'cases')).map((file) => file.replace(/\.js$/, ''));
const unknown = wanted.filter((name) => !cases.includes(name));
if (unknown.length > 0) throw new Error(`no such case: ${unknown}; there are ${cases.join(', ')}`);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);
console.log('| Work | Kiln | Peer | Result | Target | Met |\n|---|---|---|---|---|---|');
for (const name of wanted.length > 0 ? wanted : cases) {
  // A case is an async generator of rows.
  for await (const row of (await import(`./cases/${name}.js`)).default()) {
    const met = row.target ? (row.met ? 'yes' : '**no**') : '';
    console.log(`| ${[row.work, row.kiln, row.peer, row.result, row.target, met].join(' | ')} |`);
    if (row.target && !row.met) process.exitCode = 1;
  }
}
