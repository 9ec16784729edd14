import { copyFileSync } from 'node:fs';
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

/** The dashboard, with three.js in a chunk that loads on first use, and the script for the game's page. */
export default async function buildDashboard() {
  const options = { outdir: OUT, bundle: true, minify: true, target: 'es2022', logLevel: 'warning' };
  await Promise.all([
    build({
      ...options,
      entryPoints: ['src/serve/dashboard/main.tsx', 'src/serve/dashboard/style.css'],
      format: 'esm',
      splitting: true,
      banner: { js: '/*! Licences: kiln-pipeline/dist/LICENSES.txt */' },
    }),
    build({ ...options, entryPoints: ['src/serve/browser/client.ts'], format: 'iife', globalName: 'kilnClient' }),
  ]);
  for (const file of COPIED) copyFileSync(file, `${OUT}/${basename(file)}`);
}
