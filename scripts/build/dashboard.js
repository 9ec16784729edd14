import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/dashboard';
const LIBS = 'node_modules/three/examples/jsm/libs';
const COPIED = [
  'src/serve/dashboard/index.html',
  'src/serve/dashboard/icon.svg',
  `${LIBS}/basis/basis_transcoder.js`,
  `${LIBS}/basis/basis_transcoder.wasm`,
  `${LIBS}/draco/gltf/draco_wasm_wrapper.js`,
  `${LIBS}/draco/gltf/draco_decoder.wasm`,
];
const LICENCES = {
  Preact: 'node_modules/preact/LICENSE',
  'three.js': 'node_modules/three/LICENSE',
  'meshoptimizer (its decoder)': 'node_modules/meshoptimizer/LICENSE.md',
  'KTX-Parse': 'node_modules/ktx-parse/LICENSE',
  'The decoders that three.js ships': 'scripts/build/dashboard-decoders.txt',
  'The Apache License': 'node_modules/typescript/LICENSE',
};

/** The dashboard, with three.js in a chunk that loads on first use, and the script for the game's page. */
export default async function buildDashboard() {
  const options = { outdir: OUT, bundle: true, minify: true, target: 'es2022', logLevel: 'warning' };
  await Promise.all([
    build({
      ...options,
      entryPoints: ['src/serve/dashboard/main.tsx', 'src/serve/dashboard/style.css'],
      format: 'esm',
      splitting: true,
      banner: { js: '/*! Licences: LICENSES.txt */' },
    }),
    build({ ...options, entryPoints: ['src/serve/browser/client.ts'], format: 'iife', globalName: 'kilnClient' }),
  ]);
  for (const file of COPIED) copyFileSync(file, `${OUT}/${basename(file)}`);
  const texts = Object.entries(LICENCES).map(([name, file]) => `# ${name}\n\n${readFileSync(file, 'utf8')}`);
  writeFileSync(`${OUT}/LICENSES.txt`, texts.join('\n\n'));
}
