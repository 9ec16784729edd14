import { cpSync, readFileSync } from 'node:fs';
import { Texture, TextureLoader } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { expect, test, vi } from 'vitest';
import { fuzzModel } from '../../support/fuzz-model.js';
import { distanceBetween, loadScene, posedCorners, validationErrors } from '../../support/model.js';
import { createProject, listFiles } from '../../support/project.js';
import { shared } from '../../support/system.js';

const FORMATS = ['formats/gltf', 'formats/obj', 'formats/fbx'];
const EVERY_STEP =
  'generate_normals = true\ngenerate_tangents = true\nlod_levels = [1.0, 0.4]\n[animation]\nsplit = true\n';

function buildCorpus(folders, config = '') {
  const project = createProject({ 'kiln.toml': config });
  for (const folder of folders)
    cpSync(shared(`corpus/${folder}`), project.path(`assets/${folder}`), { recursive: true });
  project.build();
  return project;
}

test.each([
  ['by default', ['game3d', ...FORMATS], ''],
  ['with meshopt and every step', FORMATS, `[mesh]\ncompression = "meshopt"\n${EVERY_STEP}`],
  ['with Draco', FORMATS, '[mesh]\ncompression = "draco"\ngenerate_tangents = true\n'],
  ['quantised', ['formats/gltf'], '[mesh]\nquantize = true\noptimize = true\n'],
])('the Khronos validator finds no new error in any model %s', async (_, folders, config) => {
  const project = buildCorpus(folders, config);
  const models = Object.entries(project.manifest().assets).filter(([, { type }]) => type === 'mesh');
  const sources = listFiles(project.path('assets')).filter((path) => /\.(gltf|glb|obj|fbx)$/.test(path));
  expect(models.map(([source]) => source).sort()).toEqual(sources);
  for (const [source, { files }] of models) {
    for (const file of files) {
      const errors = await validationErrors(project.path(`build/assets/${file}`));
      const inherited =
        errors.length > 0 && /\.gl(b|tf)$/.test(source) ? await validationErrors(project.path(`assets/${source}`)) : [];
      expect
        .soft(
          errors.filter((error) => !inherited.includes(error)),
          file,
        )
        .toEqual([]);
    }
  }
});

test("FBX and OBJ models have the shape that three.js's own importers give them", async () => {
  const project = buildCorpus(['formats/fbx', 'formats/obj/spot']);
  vi.spyOn(TextureLoader.prototype, 'load').mockReturnValue(new Texture());
  vi.stubGlobal('window', {});
  vi.spyOn(console, 'warn').mockReturnValue();
  const cases = [
    ['fbx/maya_pivots_7500_binary.fbx', 0.01],
    ['fbx/maya_cube_7500_ascii.fbx', 0.01],
    ['fbx/blender_300_ngon_e_7400_binary.fbx', 1],
    ['fbx/blender_340_y_up_7400_binary.fbx', 0.01],
    ['fbx/blender_279_sausage_7400_binary.fbx', 1, 0.5],
    ['obj/spot/spot_control_mesh.obj', 1],
  ];
  for (const [file, metres, time] of cases) {
    const bytes = readFileSync(shared(`corpus/formats/${file}`));
    const theirs = file.endsWith('.obj')
      ? new OBJLoader().parse(`${bytes}`)
      : new FBXLoader().parse(new Uint8Array(bytes).buffer, '');
    const ours = await loadScene(project.path(`build/assets/formats/${file.replace(/\.\w+$/, '.glb')}`));
    const clipOf = ({ animations }) => time && animations.at(-1);
    const actual = posedCorners(ours.scene, clipOf(ours), time).map((point) => point.map((value) => value / metres));
    expect.soft(distanceBetween(actual, posedCorners(theirs, clipOf(theirs), time)), file).toBeLessThan(0.01);
  }
});

test('one FBX scene gives one shape, whatever its version, encoding or up axis', async () => {
  const project = buildCorpus(['formats/fbx']);
  const cornersOf = async (name) =>
    posedCorners((await loadScene(project.path(`build/assets/formats/fbx/${name}.glb`))).scene);
  const cube = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [1, 2, 4].map((bit) => (bits & bit ? 0.005 : -0.005)));
  for (const variant of ['6100_ascii', '6100_binary', '7400_binary', '7500_ascii', '7500_binary']) {
    expect(distanceBetween(await cornersOf(`maya_cube_${variant}`), cube), variant).toBeLessThan(1e-6);
  }
  const [yUp, zUp] = await Promise.all(['y', 'z'].map((axis) => cornersOf(`blender_340_${axis}_up_7400_binary`)));
  expect(distanceBetween(yUp, zUp)).toBeLessThan(1e-5);
});

test.each([
  ['fbx/max_transformed_skin_7500_binary.fbx', 150],
  ['fbx/maya_blend_shape_cube_7700_binary.fbx', 200],
  ['fbx/maya_cube_6100_binary.fbx', 200],
  ['gltf/meshopt/Fox-meshopt.glb', 100],
])('a damaged %s is read or refused', (file, rounds) =>
  fuzzModel(file.slice(-4), readFileSync(shared(`corpus/formats/${file}`)), rounds),
);

test("Blender's mask on a shape key scales each point's move", async () => {
  const project = buildCorpus(['formats/fbx']);
  const { scene } = await loadScene(
    project.path('build/assets/formats/fbx/blender440_shape_weight_anim_7400_binary.glb'),
  );
  const cube = scene.getObjectByProperty('isMesh', true);
  const moves = cube.geometry.morphAttributes.position[cube.morphTargetDictionary.Key].array;
  // The shape moves four points by 2, masked by 0, 25, 75 and 100 percent.
  expect([...new Set(moves)].sort()).toEqual([0, 0.5, 1.5, 2]);
});
