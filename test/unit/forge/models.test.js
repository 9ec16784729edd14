import { expect, test } from 'vitest';
import { forgeProject, readFanim, readFmesh, readFscene, readFskin } from '../../support/forge.js';
import { makeGltf, wavyGrid } from '../../support/model.js';
import { fromPng, photo, toPng } from '../texture/images.js';

const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const triangle = (add, attributes) => ({ attributes: { POSITION: add('VEC3', CORNERS), ...attributes } });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const skinned = (add) =>
  triangle(add, {
    JOINTS_0: add('VEC4', new Uint8Array(12)),
    WEIGHTS_0: add('VEC4', many(3, () => [1, 0, 0, 0]).flat()),
  });

/** A glTF of one triangle, unless `describe` says otherwise. */
const gltf = (describe = () => ({})) =>
  makeGltf((add) => ({ nodes: [{ mesh: 0 }], meshes: [{ primitives: [triangle(add)] }], ...describe(add) })).text;

function build(sources, config = '') {
  const project = forgeProject(config, sources);
  return { ...project, warnings: project.build().diagnostics.map(({ message }) => message) };
}

function slide(add, name, interpolation = 'LINEAR', values = [0, 0, 0, 1, 0, 0]) {
  const samplers = [{ input: add('SCALAR', [0, 2]), output: add('VEC3', values), interpolation }];
  return { name, samplers, channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] };
}

test("generated tangents have glTF's sign, and levels of detail share the vertices", () => {
  const { positions, uvs, indices } = wavyGrid(24);
  const text = gltf((add) => {
    const normals = many(positions.length, (at) => (at % 3 === 2 ? 1 : 0));
    const attributes = { POSITION: add('VEC3', positions), NORMAL: add('VEC3', normals), TEXCOORD_0: add('VEC2', uvs) };
    return { meshes: [{ primitives: [{ attributes, indices: add('SCALAR', indices) }] }] };
  });
  const mesh = readFmesh(build({ 'a.gltf': text }, '[mesh]\nlod_levels = "1.0, 0.5"\n').output('a.fmesh'));
  expect(mesh).toMatchObject({ version: 2, stride: 48, flags: 1 });
  expect(mesh.vertices).toHaveLength(25 * 25);
  expect(mesh.vertices.every(({ tangent }) => tangent[0] > 0.99 && tangent[3] === 1)).toBe(true);
  const [full, half] = mesh.lods.map(({ submeshes }) => submeshes[0].corners.length);
  expect([full, half <= full / 2, half > full / 3]).toEqual([indices.length, true, true]);
  expect(mesh.lods[1].error).toBeLessThanOrEqual(0.01);
});

test('a mesh without UVs gets tangents that lie in its surface', () => {
  const project = build({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns off\nf 1 3 4\nf 2 3 4\nf 1 2 3\n' });
  const { corners } = readFmesh(project.output('a.fmesh')).lods[0].submeshes[0];
  expect(corners).toHaveLength(9);
  for (const { normal, tangent } of corners) {
    expect(normal.reduce((sum, value, axis) => sum + value * tangent[axis], 0)).toBeCloseTo(0, 5);
    expect(Math.hypot(...tangent.slice(0, 3))).toBeCloseTo(1, 5);
  }
});

const OBJ = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0.25\n';
const FACES = 'usemtl red\nf 1/1 2/1 3/1\no second\nusemtl blue\nf 1/1 2/1 4/1\n';

test('an OBJ is one submesh and needs no MTL, unless its materials are asked for', () => {
  const project = build({ 'a.obj': OBJ + FACES }, '[mesh]\ngenerate_tangents = false\n');
  const { stride, lods } = readFmesh(project.output('a.fmesh'));
  expect(project.outputs()).toEqual(['a.fmesh', 'a.mesh.meta.json']);
  expect(project.warnings).toEqual([expect.stringContaining('obj_materials')]);
  expect([stride, lods[0].submeshes.length, lods[0].submeshes[0].material]).toEqual([32, 1, -1]);
  expect(lods[0].submeshes[0].corners.map(({ position, uv }) => `${position} ${uv}`).sort()).toEqual(
    ['0,0,0', '0,0,0', '0,0,1', '0,1,0', '1,0,0', '1,0,0'].map((position) => `${position} 0,0.75`),
  );

  project.write({ 'assets/raw/a.mtl': 'newmtl red\nnewmtl blue\n', 'pipeline.toml': '[mesh]\nobj_materials = true' });
  project.build();
  const { materials } = project.json('a.fmat');
  const { submeshes } = readFmesh(project.output('a.fmesh')).lods[0];
  expect(submeshes.map(({ material }) => materials[material].name)).toEqual(['red', 'blue']);
});

test('materials name the cooked images, embedded ones too, and sidecars do not collide', () => {
  const png = toPng(photo(2, 2));
  const text = gltf((add) => ({
    images: [{ uri: '../skins/a%20b.png' }, { bufferView: add.view(png), mimeType: 'image/png' }],
    textures: [{ source: 0 }, { source: 1 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, emissiveTexture: { index: 1 } }],
  }));
  const sources = { 'm/a.gltf': text, 'm/a.png': png, 'skins/a b.png': png };
  const project = build({ ...sources, 'skins/a b.png.import.toml': 'output_format = "bmp"' });
  expect(project.json('m/a.fmat').materials[0]).toMatchObject({
    base_color_texture: '../skins/a b.bmp',
    emissive_texture: 'a/image_1.png',
    normal_texture: null,
  });
  expect(fromPng(project.output('m/a/image_1_mip1.png')).width).toBe(1);
  expect(project.json('m/a/image_1.meta.json').output_width).toBe(2);
  expect(project.json('m/a.meta.json').source).toBe('a.png');
  expect(project.json('m/a.mesh.meta.json')).toMatchObject({
    output: 'm/a.fmesh',
    dependencies: ['m/a.fmat', 'skins/a b.bmp', 'm/a/image_1.png'],
  });
});

test('an image that two models use differently can still be loaded by both', () => {
  const using = (slot) =>
    gltf(() => ({ images: [{ uri: 'x.png' }], textures: [{ source: 0 }], materials: [{ [slot]: { index: 0 } }] }));
  const models = { 'a.gltf': using('emissiveTexture'), 'b.gltf': using('occlusionTexture') };
  const project = build({ ...models, 'x.png': toPng(photo(4, 4)) });
  expect(project.json('a.fmat').materials[0].emissive_texture).toBe('x.png');
  expect(project.json('b.fmat').materials[0].occlusion_texture).toBe('x.png');
  expect(project.json('x.meta.json').mip_levels).toHaveLength(3);
  expect(project.warnings).toEqual([expect.stringContaining('different things')]);
});

test('clips of the same name, in one model or in two, all survive', () => {
  const text = gltf((add) => ({ animations: ['Idle', 'idle!', '', '走る'].map((name) => slide(add, name, 'STEP')) }));
  const project = build({ 'a.gltf': text, 'b.gltf': text, 'c.gltf': text, 'c.gltf.import.toml': 'split = false' });
  for (const model of ['a', 'b']) {
    const { clips } = project.json(`${model}.fanims`);
    expect(Object.keys(clips)).toEqual(['idle', 'idle_1', 'animation_2', 'clip']);
    expect(clips.idle_1).toEqual({ file: `${model}/idle_1.fanim`, duration: 2, loop: false, tags: [] });
    const [clip] = readFanim(project.output(clips.clip.file)).clips;
    expect(clip).toMatchObject({ name: '走る', channels: [{ node: 0, path: 0, stepped: 1, times: [0, 2] }] });
  }
  expect(readFanim(project.output('c.fanim')).clips).toHaveLength(4);
});

test('a cubic clip is resampled within max_error', () => {
  const values = many(18, (at) => (at === 12 ? 1 : 0));
  const project = build({ 'a.gltf': gltf((add) => ({ animations: [slide(add, 'Ease', 'CUBICSPLINE', values)] })) });
  const [{ times, values: keys }] = readFanim(project.output('a/ease.fanim')).clips[0].channels;
  expect(times.at(-1)).toBe(2);
  for (let key = 1; key < times.length; key++) {
    const t = (times[key - 1] + times[key]) / 4;
    expect(Math.abs((keys[key - 1][0] + keys[key][0]) / 2 - t * t * (3 - 2 * t))).toBeLessThan(0.0001);
  }
});

test('morph targets follow their vertices, and other meshes stay still', () => {
  const text = gltf((add) => {
    const morphing = { ...triangle(add), targets: [{ POSITION: add('VEC3', CORNERS) }] };
    return { meshes: [{ primitives: [triangle(add)] }, { primitives: [morphing], weights: [0.5] }] };
  });
  const { version, targets, lods } = readFmesh(build({ 'a.gltf': text }).output('a.fmesh'));
  const [still, moving] = lods[0].submeshes;
  expect({ version, targets }).toEqual({ version: 3, targets: [{ name: 'target_0', weight: 0.5 }] });
  expect(still.corners.flatMap(({ target_0 }) => target_0.position)).toEqual(many(9, () => 0));
  for (const { position, target_0 } of moving.corners) expect(target_0.position).toEqual(position);
});

test('a vertex keeps its four heaviest joints, and a skin without bind matrices gets identities', () => {
  const text = gltf((add) => {
    const each = (values) => many(3, () => values).flat();
    const primitive = triangle(add, {
      JOINTS_0: add('VEC4', Uint8Array.from(each([0, 1, 2, 3]))),
      WEIGHTS_0: add('VEC4', each([0.04, 0.12, 0.12, 0.24])),
      JOINTS_1: add('VEC4', Uint8Array.from(each([4, 0, 0, 0]))),
      WEIGHTS_1: add('VEC4', each([0.48, 0, 0, 0])),
    });
    const nodes = [{ mesh: 0, skin: 0 }, ...many(5, () => ({}))];
    return { nodes, meshes: [{ primitives: [primitive] }], skins: [{ joints: [1, 2, 3, 4, 5] }] };
  });
  const project = build({ 'a.gltf': text });
  const { stride, vertices } = readFmesh(project.output('a.fmesh'));
  expect([stride, vertices[0].joints, vertices[0].weights]).toEqual([72, [4, 3, 1, 2], [0.5, 0.25, 0.125, 0.125]]);
  const [skin] = readFskin(project.output('a.fskin')).skins;
  expect(skin.inverseBinds).toEqual(many(80, (at) => ((at % 16) % 5 === 0 ? 1 : 0)));
  expect(project.warnings).toEqual([expect.stringContaining('JOINTS_1')]);
});

test('too many roots get a parent, and too many primitives are joined by material', () => {
  const text = gltf((add) => ({
    scenes: [{ nodes: many(300, (node) => node) }],
    nodes: many(301, (node) => ({ mesh: 0, name: node === 0 ? 'é'.repeat(40) : '' })),
    materials: [{}, {}],
    meshes: [{ primitives: many(70, (index) => ({ ...triangle(add), material: index % 2 })) }],
  }));
  const project = build({ 'a.gltf': text });
  const { roots, meshes, nodes } = readFscene(project.output('a.fscene'));
  expect({ roots, meshes }).toEqual({ roots: [301], meshes: [[0, 2]] });
  expect(nodes[0]).toMatchObject({ name: 'é'.repeat(31), parent: 301, mesh: 0 });
  expect(nodes[300].mesh).toBe(-1);
  expect(project.warnings).toHaveLength(2);
  const { submeshes } = readFmesh(project.output('a.fmesh')).lods[0];
  expect(submeshes.map(({ material, corners }) => `${material} ${corners.length}`)).toEqual(['0 105', '1 105']);
});

test('what the formats have no place for is named in a warning', () => {
  const model = (transform) =>
    gltf((add) => ({
      extensionsUsed: ['KHR_texture_transform'],
      images: [{ bufferView: add.view(toPng(photo(1, 1))), mimeType: 'image/png' }],
      textures: [{ source: 0 }],
      materials: [{ emissiveTexture: { index: 0, extensions: { KHR_texture_transform: transform } } }],
      meshes: [{ primitives: [triangle(add, { COLOR_0: add('VEC3', CORNERS) }), { ...triangle(add), mode: 0 }] }],
    }));
  expect(build({ 'a.gltf': model({ scale: [1, 1] }), 'b.gltf': model({ scale: [2, 2] }) }).warnings).toEqual([
    expect.stringMatching(/: COLOR_0, points and lines$/),
    expect.stringMatching(/: COLOR_0, points and lines, KHR_texture_transform$/),
  ]);
});

test('what the loader would refuse fails by name, and the rest is built', () => {
  const morphing = (add, count) => ({ ...triangle(add), targets: many(count, () => triangle(add).attributes) });
  const cases = {
    '65 submeshes': (add) => ({ meshes: many(65, () => ({ primitives: [triangle(add)] })) }),
    '9 morph targets': (add) => ({ meshes: [{ primitives: [morphing(add, 9)] }] }),
    '2 meshes with morph': (add) => ({ meshes: many(2, () => ({ primitives: [morphing(add, 1)] })) }),
    '257 joints': () => ({ nodes: many(257, () => ({})), skins: [{ joints: many(257, (node) => node) }] }),
    'mix skinned': (add) => ({ meshes: [{ primitives: [triangle(add), skinned(add)] }] }),
    'no triangles': (add) => ({ meshes: [{ primitives: [{ ...triangle(add), mode: 0 }] }] }),
    'scale is not 3 numbers': () => ({ nodes: [{ scale: [1, 1] }] }),
  };
  const sources = Object.entries(cases).map(([cause, describe]) => [`${cause}.gltf`, gltf(describe)]);
  const project = forgeProject('', { ...Object.fromEntries(sources), 'good.gltf': gltf() });
  const { status, failed, diagnostics } = project.tryBuild();
  expect([status, failed]).toEqual([1, sources.length]);
  for (const { file, message } of diagnostics) expect(message).toContain(file.replace('.gltf', ''));
  expect(project.outputs()).toContain('good.fmesh');
});
