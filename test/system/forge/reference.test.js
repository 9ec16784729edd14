import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withPack } from '../../../dist/index.js';
import { forgeProject, readFanim, readFmesh, readFscene, readFskin } from '../../support/forge.js';
import { listFiles } from '../../support/project.js';
import { shared } from '../../support/system.js';
import { fromPng } from '../../unit/texture/images.js';

const THEIRS = 'reference/forge/assets/processed';
const theirs = (path) => readFileSync(shared(`${THEIRS}/${path}`));
const isSidecar = (path) => path.endsWith('.meta.json');
/** Clips move into a folder named after their model. */
const moved = (path) => path.replace(/^(\w+)\/(\w+\.fanim)$/, '$1/$1/$2');

function referenceProject() {
  const project = forgeProject(readFileSync(shared('reference/forge/pipeline.toml')));
  for (const path of listFiles(shared('reference/forge/assets/raw'))) {
    project.write({ [`assets/raw/${path}`]: readFileSync(shared(`reference/forge/assets/raw/${path}`)) });
  }
  return project;
}

/** The same value, for `toEqual`, with the slack of six printed digits and of 32-bit arithmetic. */
function nearly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 5);
  if (Array.isArray(value)) return value.map(nearly);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, nearly(item)]));
}

/** In any order, each from any corner, but with its winding. */
function trianglesOf({ corners }) {
  const texts = corners.map(({ tangent: _, ...vertex }) => JSON.stringify(vertex));
  return Array.from({ length: texts.length / 3 }, (_, triangle) => {
    const [a, b, c] = texts.slice(triangle * 3, triangle * 3 + 3);
    return [a + b + c, b + c + a, c + a + b].sort()[0];
  }).sort();
}

function meaningOfMesh(bytes) {
  const { version, stride, flags, lods } = readFmesh(bytes);
  const submeshes = lods[0].submeshes.map((submesh) => [submesh.material, trianglesOf(submesh)]);
  return { version, stride, flags, levels: lods.length, submeshes };
}

const COMPARE = {
  fmesh: (ours, other) => expect(meaningOfMesh(ours)).toEqual(meaningOfMesh(other)),
  fscene: (ours, other) => expect(readFscene(ours)).toEqual(nearly(readFscene(other))),
  fskin: (ours, other) => expect(readFskin(ours)).toEqual(readFskin(other)),
  fanim: (ours, other) => expect(readFanim(ours)).toEqual(readFanim(other)),
  fmat: (ours, other) => expect(JSON.parse(ours)).toEqual(nearly(JSON.parse(other))),
  fanims: (ours, other) =>
    expect(JSON.parse(String(ours).replace(/(?<="file": ")\w+\//g, ''))).toEqual(nearly(JSON.parse(other))),
  png(ours, other) {
    const [a, b] = [fromPng(ours), fromPng(other)];
    expect([a.width, a.height]).toEqual([b.width, b.height]);
    // Forge averages sRGB values and Kiln averages light, so they drift apart in the smallest mips.
    const difference = a.data.reduce((sum, sample, at) => sum + Math.abs(sample - b.data[at]), 0) / a.data.length;
    expect(difference).toBeLessThan(a.width === 64 ? 6 : 32);
  },
};

test("the reference project gives Forge's files, with the same meaning", () => {
  const project = referenceProject();
  expect(project.build().diagnostics).toEqual([]);
  const [sidecars, files] = [true, false].map((wanted) =>
    listFiles(shared(THEIRS)).filter((path) => isSidecar(path) === wanted),
  );
  expect(project.outputs().filter((path) => !isSidecar(path))).toEqual(files.map(moved).sort());
  for (const path of files) COMPARE[path.split('.').at(-1)](project.output(moved(path)), theirs(path));
  for (const path of sidecars) {
    const sidecar = JSON.parse(theirs(path));
    expect(project.json(sidecar.nodes ? path.replace('.meta', '.scene.meta') : path)).toMatchObject(sidecar);
  }
});

test("it builds over Forge's output, and its bundle has what Forge's has, with dependencies", async () => {
  const project = referenceProject();
  for (const path of listFiles(shared(THEIRS))) project.write({ [`assets/processed/${path}`]: theirs(path) });
  expect([project.forge().status, project.forge('bundle').status]).toEqual([0, 0]);
  const entriesOf = (file) => withPack(file, async ({ entries }) => entries);
  const ours = await entriesOf(project.path('assets/processed/assets.forgepak'));
  const expected = (await entriesOf(shared('reference/forge/sample.forgepak'))).map(({ path }) => moved(path));
  expect(ours.map(({ path }) => path)).toEqual(expect.arrayContaining(expected));
  expect(ours.find(({ path }) => path.endsWith('CesiumMan.fmesh')).dependencies).toEqual([
    'CesiumMan/CesiumMan.fmat',
    'CesiumMan/CesiumMan_img0.png',
  ]);
});
