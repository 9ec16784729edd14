import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

/** Code that is inside dist/, but is not a dependency and so brings no licence file of its own. */
const LICENCES = {
  Preact: 'node_modules/preact/LICENSE',
  'three.js': 'node_modules/three/LICENSE',
  'd3-hierarchy': 'node_modules/d3-hierarchy/LICENSE',
  fzstd: 'node_modules/fzstd/LICENSE',
  'meshoptimizer (its decoder)': 'node_modules/meshoptimizer/LICENSE.md',
  'KTX-Parse': 'node_modules/ktx-parse/LICENSE',
  "AssemblyScript's standard library: Apache License 2.0, below": 'node_modules/assemblyscript/NOTICE',
  'The decoders that three.js ships': 'scripts/build/licences-of-decoders.txt',
  'The Apache License': 'node_modules/assemblyscript/LICENSE',
};

export default async function buildLicences() {
  const texts = Object.entries(LICENCES).map(([name, file]) => `# ${name}\n\n${readFileSync(file, 'utf8')}`);
  mkdirSync('dist', { recursive: true });
  writeFileSync('dist/LICENSES.txt', texts.join('\n\n'));
}
