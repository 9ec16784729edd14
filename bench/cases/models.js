import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { makeGltf, wavyGrid } from '../../test/support/model.js';
import {
  BENCH,
  bytesIn,
  duration,
  filesIn,
  inTurns,
  megabytes,
  ratioRow,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

const CONFIG = '[mesh]\ncompression = "meshopt"\n';
const GLTFPACK = 'n=0; for model; do n=$((n + 1)); gltfpack -cc -kn -ke -i "$model" -o "gltfpack/$n.glb" || exit; done';

/** A project of the corpus's glTF models and the files that they name, so that all three tools get the same work. */
function gltfProject() {
  const corpus = shared('corpus/game3d');
  const project = scratch('models', { 'kiln.toml': CONFIG });
  for (const model of filesIn(corpus, /\.(gltf|glb)$/)) {
    const uris = [...readFileSync(model, 'latin1').matchAll(/"uri"\s*:\s*"(?!data:)([^"]+)"/g)];
    for (const file of [model, ...uris.map(([, uri]) => join(dirname(model), decodeURIComponent(uri)))]) {
      cpSync(file, join(project, 'assets', relative(corpus, file)));
    }
  }
  return project;
}

function* compressModels() {
  const cwd = gltfProject();
  const models = filesIn(join(cwd, 'assets'), /\.(gltf|glb)$/);
  const work = `${models.length} glTF models, meshopt, cold`;
  for (const folder of ['gltfpack', 'transform']) mkdirSync(join(cwd, folder));
  const [kiln, gltfpack] = inTurns(
    15,
    () => timeKiln(cwd, { cold: true, runs: 1 }),
    () => timeProcess(['sh', '-c', GLTFPACK, 'sh', ...models], { cwd, runs: 1 }),
  );
  const transform = timeProcess([process.execPath, join(BENCH, 'gltf-transform.js'), 'transform', ...models], { cwd });
  yield ratioRow(work, kiln, 'glTF-Transform', transform, 3);
  yield ratioRow(work, kiln, 'gltfpack', gltfpack, 1);

  const [ours, theirs] = ['build', 'gltfpack'].map((folder) => bytesIn(join(cwd, folder)));
  yield {
    work: 'The same: bytes, textures included',
    kiln: megabytes(ours),
    peer: `gltfpack ${megabytes(theirs)}`,
    result: `${((ours / theirs) * 100).toFixed(1)}%`,
    target: 'at most 105%',
    met: ours <= theirs * 1.05,
  };
}

function* cookLargeMesh() {
  const cwd = scratch('large-mesh', { 'kiln.toml': `${CONFIG}generate_tangents = true\nlod_levels = [1.0, 0.25]\n` });
  const { positions, uvs, indices } = wavyGrid(1000);
  const { text, buffer } = makeGltf((add) => {
    const normals = positions.map((_, i) => Number(i % 3 === 2));
    const attributes = { POSITION: add('VEC3', positions), NORMAL: add('VEC3', normals), TEXCOORD_0: add('VEC2', uvs) };
    return { nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes, indices: add('SCALAR', indices) }] }] };
  }, 'terrain.bin');
  mkdirSync(join(cwd, 'assets'));
  writeFileSync(join(cwd, 'assets/terrain.gltf'), text);
  writeFileSync(join(cwd, 'assets/terrain.bin'), buffer);
  const run = timeKiln(cwd, { cold: true, runs: 1 });
  yield {
    work: 'A mesh of 2 million triangles: tangents, two levels, meshopt',
    kiln: duration(run.seconds),
    peer: '',
    result: `${Math.round(run.megabytes)} MB of memory`,
    target: 'under 2 GB',
    met: run.megabytes < 2000,
  };
}

export default async function* models() {
  yield* compressModels();
  yield* cookLargeMesh();
}
