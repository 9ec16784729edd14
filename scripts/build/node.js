import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { fewChunks, lazyBuiltins } from '../few-chunks.js';

/** Small libraries on the start-up path are bundled. Every other package stays external and loads when needed. */
const BUNDLED = ['valibot', 'smol-toml'];

/** Changes whenever Kiln's own code does. It is part of every cache key. */
function codeIdentity() {
  const hash = createHash('sha256');
  for (const folder of ['src', 'assembly', 'templates'].filter(existsSync)) {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = files.map((entry) => `${entry.parentPath}/${entry.name}`.replaceAll('\\', '/'));
    for (const path of paths.sort()) hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

export default async function buildNode() {
  const { dependencies, devDependencies, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const options = {
    entryPoints: ['src/index.ts', ...readdirSync('src/entries').map((name) => `src/entries/${name}`)],
    entryNames: '[name]',
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node26',
    external: Object.keys({ ...dependencies, ...devDependencies }).filter((name) => !BUNDLED.includes(name)),
    define: {
      KILN_VERSION: JSON.stringify(version),
      KILN_CODE: JSON.stringify(codeIdentity()),
      KILN_DEPENDENCIES: JSON.stringify(Object.keys(dependencies).join(' ')),
    },
    logLevel: 'warning',
  };
  const { metafile } = await build({ ...options, write: false, metafile: true });
  await build({ ...options, plugins: [fewChunks(metafile), lazyBuiltins] });
}
