import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import {
  distanceBetween,
  jsonOfGlb,
  loadScene,
  makeGltf,
  posedCorners,
  readDocument,
  validationErrors,
  wavyGrid,
} from '../../support/model.js';
import { createProject } from '../../support/project.js';
import { png, riggedGltf, TRIANGLE, texturedGltf } from './fixtures.js';

const EVERYTHING = 'deduplicate = true\noptimize = true\ngenerate_tangents = true\nlod_levels = [1.0, 0.5]\n';
const primitivesOf = async (path) => (await readDocument(path)).getRoot().listMeshes()[0].listPrimitives();

test.each(['none', 'meshopt', 'draco'])(
  'names, the tree, extras, cameras and lights are kept under %s',
  async (method) => {
    const light = { KHR_lights_punctual: { light: 0 } };
    const kept = {
      nodes: [
        { name: 'Parent', mesh: 0, children: [1, 2, 3], translation: [1, 2, 3] },
        { name: 'Child', mesh: 0, scale: [2, 2, 2] },
        { name: 'Spawn', extras: { team: 'red' }, rotation: [0, 1, 0, 0] },
        { name: 'Eye', camera: 0, extensions: light },
      ],
      cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
      extensions: { KHR_lights_punctual: { lights: [{ type: 'point' }] } },
    };
    const { text } = makeGltf((add) => ({
      ...kept,
      extensionsUsed: ['KHR_lights_punctual'],
      meshes: [{ name: 'Shape', primitives: [{ attributes: { POSITION: add('VEC3', TRIANGLE) } }] }],
    }));
    const project = createProject({ 'kiln.toml': `[mesh]\ncompression = "${method}"\n`, 'assets/level.gltf': text });
    project.build();
    const { nodes, cameras, extensions, extensionsUsed } = jsonOfGlb(project.output('level.glb'));
    expect({ nodes, cameras, extensions }).toEqual(kept);
    expect(extensionsUsed.some((name) => name.includes(method))).toBe(method !== 'none');
    expect(await validationErrors(project.path('build/assets/level.glb'))).toEqual([]);
    expect(project.manifest().assets['level.gltf'].meta).toEqual({
      vertices: 3,
      triangles: 1,
      bounds: { min: [1, 2, 3], max: [3, 4, 3] },
    });
  },
);

test('by default every vertex, index and key stays as it was', async () => {
  const project = createProject({ 'assets/sheet.gltf': riggedGltf() });
  project.build();
  const arraysOf = async (path) => {
    const root = (await readDocument(project.path(path))).getRoot();
    const [primitive] = root.listMeshes()[0].listPrimitives();
    const keys = root
      .listAnimations()[0]
      .listSamplers()
      .flatMap((sampler) => [sampler.getInput(), sampler.getOutput()]);
    const vertices = [primitive, ...primitive.listTargets()].flatMap((set) => set.listAttributes());
    return [primitive.getIndices(), ...vertices, ...keys].map((accessor) => accessor.getArray());
  };
  expect(await arraysOf('build/assets/sheet.glb')).toEqual(await arraysOf('assets/sheet.gltf'));
  expect(jsonOfGlb(project.output('sheet.glb')).extensionsUsed).toBeUndefined();
});

test.each(['compression = "meshopt"', 'compression = "draco"', 'quantize = true'])(
  'a skin and a morph target survive every step with %s',
  async (setting) => {
    const project = createProject({
      'kiln.toml': `[mesh]\n${setting}\n${EVERYTHING}`,
      'assets/sheet.gltf': riggedGltf(),
    });
    project.build();
    const pose = async (path, clipPath = path) => {
      const clip = (await loadScene(project.path(clipPath))).animations[0];
      return posedCorners((await loadScene(project.path(path))).scene, clip, 0.7);
    };
    const source = await pose('assets/sheet.gltf');
    expect(distanceBetween(await pose('build/assets/sheet.glb'), source)).toBeLessThan(0.003);
    // A lower level has some of the same vertices, so adding them to the source's adds no new point.
    const fewer = await pose('build/assets/sheet.lod1.glb', 'build/assets/sheet.glb');
    expect(fewer.length).toBeLessThan(source.length * 0.6);
    expect(distanceBetween([...source, ...fewer], source)).toBeLessThan(0.003);
    for (const file of project.outputs())
      expect(await validationErrors(project.path(`build/assets/${file}`))).toEqual([]);
  },
);

test('each level of detail is listed with its triangles and its error', async () => {
  const { positions, indices } = wavyGrid(40);
  const { text } = makeGltf((add) => ({
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: add('VEC3', positions) }, indices: add('SCALAR', indices) }] }],
  }));
  const project = createProject({ 'kiln.toml': '[mesh]\nlod_levels = [1.0, 0.5, 0.1]\n', 'assets/a/hill.gltf': text });
  project.build();
  const { files, meta } = project.manifest().assets['a/hill.gltf'];
  expect(files).toEqual(['a/hill.glb', 'a/hill.lod1.glb', 'a/hill.lod2.glb']);
  for (const [level, { file, ratio, error, triangles }] of meta.lods.entries()) {
    const [primitive] = await primitivesOf(project.path(`build/assets/${file}`));
    expect(primitive.getIndices().getCount()).toBe(triangles * 3);
    expect(triangles / 3200).toBeCloseTo(ratio, 2);
    expect(error).toBeGreaterThan(meta.lods[level - 1]?.error ?? -1);
  }
});

test('a mesh of over 65,535 vertices gets 32-bit indices', async () => {
  const { positions, indices } = wavyGrid(256);
  const { text } = makeGltf((add) => ({
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: add('VEC3', positions) }, indices: add('SCALAR', indices) }] }],
  }));
  const project = createProject({ 'kiln.toml': '[mesh]\ncompression = "meshopt"\n', 'assets/big.gltf': text });
  project.build();
  const [primitive] = await primitivesOf(project.path('build/assets/big.glb'));
  expect(new Set(primitive.getIndices().getArray()).size).toBe(257 * 257);
});

test('what an unknown extension points at stays in place', () => {
  const { text } = makeGltf((add) => {
    const POSITION = add('VEC3', TRIANGLE);
    for (let unused = 0; unused < 4; unused++) add('SCALAR', [unused]);
    const ACME_wind = { strengths: add('SCALAR', [7, 8, 9]), blob: add.view(Buffer.from('gusty')) };
    const primitives = [{ attributes: { POSITION } }];
    return { extensionsUsed: ['ACME_wind'], nodes: [{ mesh: 0, extensions: { ACME_wind } }], meshes: [{ primitives }] };
  });
  const project = createProject({ 'kiln.toml': `[mesh]\n${EVERYTHING}`, 'assets/flag.gltf': text });
  project.build();
  const glb = project.output('flag.glb');
  const { nodes, accessors, bufferViews } = jsonOfGlb(glb);
  const bytesOf = (view) => {
    const start = 28 + glb.readUInt32LE(12) + (bufferViews[view].byteOffset ?? 0);
    return glb.subarray(start, start + bufferViews[view].byteLength);
  };
  expect(nodes[0].extensions.ACME_wind).toEqual({ strengths: 5, blob: 6 });
  expect(bytesOf(6).toString()).toBe('gusty');
  expect(bytesOf(accessors[5].bufferView)).toEqual(Buffer.from(Float32Array.of(7, 8, 9).buffer));
});

test('a buffer is not shipped, and a change to it rebuilds the model alone', async () => {
  const withHeight = (y) =>
    makeGltf(
      (add) => ({
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: add('VEC3', TRIANGLE.with(4, y)) } }] }],
      }),
      'my%20data.bin',
    );
  const { text, buffer } = withHeight(0);
  const project = createProject({ 'assets/a.gltf': text, 'assets/my data.bin': buffer, 'assets/b.gltf': riggedGltf() });
  project.build();
  expect(project.outputs()).toEqual(['a.glb', 'b.glb']);
  project.write({ 'assets/my data.bin': withHeight(0.5).buffer });
  expect(project.build()).toMatchObject({ cooked: 1, unchanged: 1 });
  const [primitive] = await primitivesOf(project.path('build/assets/a.glb'));
  expect(primitive.getAttribute('POSITION').getArray()[4]).toBe(0.5);
});

test('textures of one name in two folders stay two, and one that fifty models share stays one', () => {
  const models = Array.from({ length: 50 }, (_, i) => [`assets/m/${i}.gltf`, texturedGltf(['../shared%20%23.png'])]);
  const project = createProject({
    ...Object.fromEntries(models),
    'assets/shared #.png': png([9, 9, 9]),
    'assets/two.gltf': texturedGltf(['a/albedo.png', 'b/albedo.png']),
    'assets/a/albedo.png': png([255, 0, 0]),
    'assets/b/albedo.png': png([0, 255, 0]),
  });
  project.build();
  const urisOf = (file) => jsonOfGlb(project.output(file)).images.map(({ uri }) => uri);
  expect(project.outputs().filter((file) => file.endsWith('.png'))).toEqual([
    'a/albedo.png',
    'b/albedo.png',
    'shared #.png',
  ]);
  expect(urisOf('two.glb')).toEqual(['a/albedo.png', 'b/albedo.png']);
  expect(urisOf('m/49.glb')).toEqual(['../shared%20%23.png']);
});

test.each([
  ['output_format = "webp"', 'EXT_texture_webp', 'wood.webp'],
  ['compression = "basisu"', 'KHR_texture_basisu', 'wood.ktx2'],
])('with %s, a texture is named through %s', async (setting, extension, uri) => {
  const embedded = `data:image/png;base64,${png([1, 2, 3]).toString('base64')}`;
  const project = createProject({
    'kiln.toml': `[texture]\n${setting}\n`,
    'assets/crate.gltf': texturedGltf(['wood.png', embedded]),
    'assets/wood.png': png([200, 100, 0]),
  });
  project.build();
  const { images, textures, extensionsRequired } = jsonOfGlb(project.output('crate.glb'));
  expect(images[0].uri).toBe(uri);
  expect(textures).toEqual([0, 1].map((source) => ({ extensions: { [extension]: { source } } })));
  expect(extensionsRequired).toEqual([extension]);
  expect(await validationErrors(project.path('build/assets/crate.glb'))).toEqual([]);
});

test('embedded on request, a texture is scaled as colour or as data according to its material', async () => {
  const checks = new PNG({ width: 2, height: 2 });
  checks.data = Buffer.from([0, 255, 255, 0].flatMap((grey) => [grey, grey, grey, 255]));
  const slot = (index) => (index === 0 ? { emissiveTexture: { index } } : { occlusionTexture: { index } });
  const project = createProject({
    'kiln.toml': '[mesh]\nembed_textures = true\n[texture]\nmax_size = 1\n',
    'assets/lamp.gltf': texturedGltf(['a.png', 'b.png'], slot),
    'assets/a.png': PNG.sync.write(checks),
    'assets/b.png': PNG.sync.write(checks),
  });
  project.build();
  expect(project.outputs()).toEqual(['lamp.glb']);
  const textures = (await readDocument(project.path('build/assets/lamp.glb'))).getRoot().listTextures();
  expect(textures.map((texture) => PNG.sync.read(Buffer.from(texture.getImage())).data[0])).toEqual([188, 128]);
});

test('a bad reference or a damaged model fails by name and cause, and the rest is built', () => {
  const broken = (change) => JSON.stringify(change(JSON.parse(riggedGltf())));
  const project = createProject({
    'assets/good.gltf': broken((json) => ({ ...json, animations: null })),
    'assets/wood.png': png([1, 1, 1]),
    'assets/case.gltf': texturedGltf(['Wood.png']),
    'assets/outside.gltf': texturedGltf(['../secret.png']),
    'assets/cycle.gltf': broken((json) => ({ ...json, nodes: json.nodes.with(2, { children: [1] }) })),
    'assets/huge.gltf': broken((json) => ({
      ...json,
      accessors: [{ type: 'VEC3', componentType: 5126, count: 2 ** 31 }],
    })),
    'assets/moved.gltf': broken((json) => ({ ...json, nodes: json.nodes.with(2, { translation: [0, null, 0] }) })),
    'assets/named.gltf': broken((json) => ({ ...json, materials: [{ name: 7 }] })),
    'assets/deep.gltf': `{"asset":{"version":"2.0"},"extras":${'['.repeat(1e5)}${']'.repeat(1e5)}}`,
    'assets/deep-accessor.gltf': `{"asset":{"version":"2.0"},"accessors":[{"min":${'['.repeat(300)}${']'.repeat(300)}}]}`,
    'assets/gone.gltf': broken((json) => ({ ...json, buffers: [{ uri: 'gone.bin', byteLength: 4 }] })),
  });
  const { status, diagnostics } = project.tryBuild();
  expect(status).toBe(1);
  expect(Object.fromEntries(diagnostics.map(({ file, message }) => [file, message]))).toEqual({
    'case.gltf': 'texture "Wood.png" not found (did you mean "wood.png"?)',
    'outside.gltf': expect.stringMatching(/secret.png.*outside/),
    'cycle.gltf': 'a node is its own ancestor',
    'huge.gltf': expect.stringContaining('1 GiB'),
    'moved.gltf': "the glTF's nodes[2].translation is not 3 numbers",
    'named.gltf': "the glTF's materials[0].name is not text",
    'deep.gltf': "the glTF's JSON nests more than 200 deep",
    'deep-accessor.gltf': "the glTF's JSON nests more than 200 deep",
    'gone.gltf': 'buffer "gone.bin" not found',
  });
  expect(project.outputs()).toEqual(['good.glb', 'wood.png']);
});

/** One triangle, with these nine numbers as its colours. */
function colouredGltf(colours) {
  const floats = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, ...colours);
  return JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ uri: `data:;base64,${Buffer.from(floats.buffer).toString('base64')}`, byteLength: 72 }],
    bufferViews: [{ buffer: 0, byteLength: 72 }],
    accessors: [0, 36].map((byteOffset) => ({
      bufferView: 0,
      byteOffset,
      componentType: 5126,
      count: 3,
      type: 'VEC3',
    })),
    meshes: [{ primitives: [{ attributes: { POSITION: 0, COLOR_0: 1 } }] }],
  });
}

test('Draco is spared NaN, and a model that it aborts on fails alone and quietly', () => {
  const files = {
    'kiln.toml': '[mesh]\ncompression = "draco"\n',
    'assets/z.gltf': colouredGltf([1, 0, 0, 0, 1, 0, 0, 0, 1]),
  };
  const alone = createProject(files);
  alone.build();
  const project = createProject({
    ...files,
    'assets/nan.gltf': colouredGltf(Array(9).fill(Number.NaN)),
    'assets/tiny.gltf': colouredGltf([1e-43, 0, 0, 0, 2e-43, 0, 0, 0, 1e-43]),
  });
  const { stderr } = project.kiln('build', '-j', '1');
  expect(stderr).toContain('tiny.gltf: Draco cannot encode');
  expect(stderr).not.toContain('Aborted');
  expect(jsonOfGlb(project.output('nan.glb')).meshes[0].primitives[0].extensions).toBeUndefined();
  expect(project.output('z.glb')).toEqual(alone.output('z.glb'));
});

test('tangents that lack their sign do not spoil those of another primitive', async () => {
  const { text } = makeGltf((add) => {
    const primitive = (type, tangent) => ({
      attributes: { POSITION: add('VEC3', TRIANGLE), TANGENT: add(type, [...tangent, ...tangent, ...tangent]) },
    });
    const primitives = [primitive('VEC3', [0, 1, 0]), primitive('VEC4', [1, 0, 0, -1])];
    return { nodes: [{ mesh: 0 }], meshes: [{ primitives }] };
  });
  const project = createProject({ 'kiln.toml': '[mesh]\ncompression = "meshopt"\n', 'assets/mixed.gltf': text });
  project.build();
  const tangents = (await primitivesOf(project.path('build/assets/mixed.glb')))[1].getAttribute('TANGENT');
  expect([0, 1, 2].map((vertex) => tangents.getElement(vertex, []))).toEqual(Array(3).fill([1, 0, 0, -1]));
});
