import { cpSync } from 'node:fs';

/** naga-wasm runs on Node 20 but declares a later one, so it ships inside Kiln rather than as a dependency. */
export default async function copyNaga() {
  const from = 'node_modules/naga-wasm';
  cpSync(`${from}/dist`, 'dist/naga', { recursive: true, filter: (path) => !/\.(map|ts)$/.test(path) });
  for (const licence of ['LICENSE-MIT', 'LICENSE-APACHE']) cpSync(`${from}/${licence}`, `dist/naga/${licence}`);
}
