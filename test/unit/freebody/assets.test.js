import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { createFreebody, PROJECT, readFbmesh, release } from '../../support/freebody.js';
import { makeGltf } from '../../support/model.js';
import { snapshot } from '../../support/packaging.js';
import { listFiles } from '../../support/project.js';
import { noiseSprite } from '../../support/sprites.js';
import { box, buildFont } from '../font/build-font.js';
import { sampleField } from '../font/sample-field.js';

const font = (right = 750) => buildFont({ ' ': [], L: [box(250, 0, right, 500), box(250, 500, 400, 750)] });

function triangle(json = () => ({}), uri = undefined) {
  return makeGltf((add) => {
    const attributes = {
      POSITION: add('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0]),
      NORMAL: add('VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1]),
      TEXCOORD_0: add('VEC2', [0, 0, 1, 0, 0, 0.25]),
    };
    return {
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes, material: 0 }] }],
      materials: [{}],
      ...json(add),
    };
  }, uri);
}

const modelOf = ({ data }, path) => readFbmesh(data[JSON.parse(data['_ENGINE_model_manifest.json'])[path]]);

test('every file reaches its pack, whatever its name, with no engine at hand', () => {
  const image = noiseSprite(1, 5, 3);
  const names = ['LICENSE', 'a.b.json', 'ship.FBX', 'tune.ogg', 'Zoë.lvl'];
  const game = createFreebody({
    ...Object.fromEntries(names.map((name) => [`assets/${name}`, name])),
    'assets/a.b.png': image,
    'assets/A.PNG': image,
    'fbproject.toml': `\uFEFF${PROJECT.replaceAll('\n', '\r\n').replace('"assets"', "'.\\assets'")}`,
  });
  game.remove('kiln.toml');
  game.env.PATH = '';
  const { data, images, mesh, stderr } = release(game);
  const generated = ['_ENGINE_atlas.json', '_ENGINE_model_manifest.json'];
  expect(Object.keys(data)).toEqual(['LICENSE', 'Zoë.lvl', ...generated, 'a.b.json', 'story.txt', 'tune.ogg']);
  expect(Object.keys(images)).toEqual(['A.PNG', '_ENGINE_atlas.png', 'a.b.png']);
  expect(images['A.PNG']).toEqual(image);
  expect(Object.keys(mesh)).toEqual(['ship.FBX']);
  expect(stderr).toContain('the engine was not found');
});

test.each([true, false])("the engine's assets ship under engine/ (with fbproject.toml: %s)", (hasProject) => {
  const game = createFreebody({ 'deps/Engine/FreeBodyEngine/engine_assets/mono.ttf': font() });
  if (!hasProject) game.remove('fbproject.toml');
  const paths = Object.keys(release(game).data).filter((path) => /^engine|font/.test(path));
  expect(paths).toEqual(['engine/mono.ttf', 'engine/shader/line.vert']);
});

test('the atlas shows each image that fits, and names one that does not', () => {
  const sprites = { 'a/icon.png': noiseSprite(1, 9, 20), 'b/icon.png': noiseSprite(2, 30, 7, [2, 1, 0, 3]) };
  const files = Object.entries({ ...sprites, 'wide.png': noiseSprite(3, 70, 2), 'own.png': noiseSprite(4, 2, 2) });
  const game = createFreebody(
    Object.fromEntries(files.map(([path, bytes]) => [`assets/${path}`, bytes])),
    '[atlas]\nmax_size = 64\nexclude = ["own.png"]',
  );
  const { data, images, diagnostics } = release(game);
  const page = PNG.sync.read(images['_ENGINE_atlas.png']);
  const places = JSON.parse(data['_ENGINE_atlas.json']);
  expect(page.height).toBe(page.width);
  expect(Object.keys(places)).toEqual(Object.keys(sprites));
  for (const [path, bytes] of Object.entries(sprites)) {
    const [x, y, width, height] = places[path].map((share) => share * page.width);
    const cut = new PNG({ width, height });
    PNG.bitblt(page, cut, x, y, width, height, 0, 0);
    expect(cut.data).toEqual(PNG.sync.read(bytes).data);
  }
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining('no room for wide.png,') }]);
  expect(images).toHaveProperty(['wide.png']);
});

test('a font has top-origin bounds, and a field that spans eight pixels', () => {
  const { data, images } = release(createFreebody({ 'assets/ui/a.ttf': font() }, '[font]\ncharacters = " L"'));
  expect(JSON.parse(data['_ENGINE_font_manifest.json'])).toEqual({ 'ui/a.ttf': '_ENGINE_fonts/ui__a.fbfont' });
  expect(data).not.toHaveProperty(['ui/a.ttf']);
  const { atlas, glyphs } = JSON.parse(data['_ENGINE_fonts/ui__a.fbfont']);
  expect(atlas).toMatchObject({ distanceRange: 4, size: 48, image: 'ui__a.png' });
  const zeros = { left: 0, bottom: 0, right: 0, top: 0 };
  expect(glyphs[0]).toEqual({ unicode: 32, advance: 1, planeBounds: zeros, atlasBounds: zeros });
  const { planeBounds: plane, atlasBounds: cell } = glyphs[1];
  expect(plane).toEqual({ left: 8 / 48, bottom: -4 / 48, right: 40 / 48, top: 40 / 48 });
  const page = PNG.sync.read(images['_ENGINE_fonts/ui__a.png']);
  const at = (x, y) => sampleField(page, cell.left + x - 8, cell.bottom - y - 4);
  expect(at(30, 2)).toBeCloseTo(128 + 127 / 2, -0.5);
  expect(at(30, 26)).toBeCloseTo(128 - 127 / 2, -0.5);
});

test('sources whose flat names would collide each keep their own files', () => {
  const paths = ['a.otf', 'a.ttf', 'ui/b.TTF', 'ui__b.ttf'];
  const files = Object.fromEntries(paths.map((path, index) => [`assets/${path}`, font(500 + 125 * index)]));
  const { data } = release(createFreebody(files, '[font]\ncharacters = "L"'));
  const manifest = JSON.parse(data['_ENGINE_font_manifest.json']);
  const rights = paths.map((path) => JSON.parse(data[manifest[path]]).glyphs[0].planeBounds.right * 48);
  expect(rights).toEqual([28, 34, 40, 46]);
});

test('a model has flipped UVs, full texture keys and an entry at its source path, and follows its buffer', () => {
  const [inside, outside] = [noiseSprite(1, 4, 4), noiseSprite(2, 4, 4)];
  const { text, buffer } = triangle(
    (add) => ({
      materials: [
        { name: 'wood', pbrMetallicRoughness: { baseColorTexture: { index: 0 }, roughnessFactor: 0.5 } },
        { name: 'wood', normalTexture: { index: 1 }, emissiveFactor: [1, 0, 0] },
      ],
      textures: [{ source: 0 }, { source: 1 }],
      images: [{ bufferView: add.view(inside), mimeType: 'image/png' }, { uri: 'bumps.png' }],
    }),
    'a.bin',
  );
  const game = createFreebody({ 'assets/m/a.gltf': text, 'assets/m/a.bin': buffer, 'assets/m/bumps.png': outside });
  const packs = release(game);
  const plain = { albedo: [1, 1, 1, 1], normal: [0, 0, 1, 1], emmisive: [0, 0, 0, 1], roughness: 1, metallic: 1 };
  expect(modelOf(packs, 'm/a.gltf')).toMatchObject({
    meshes: { Mesh_0_0: { material: 'wood', uvs: [1, 1, 0, 1, 1, 0.75], indices: [0, 1, 2] } },
    materials: {
      wood: { ...plain, albedo: { texture: '_ENGINE_models/m__a_0.png' }, roughness: 0.5 },
      wood_1: { ...plain, normal: { texture: 'm/bumps.png' }, emmisive: [1, 0, 0, 1] },
    },
  });
  expect(packs.images).toEqual({ '_ENGINE_models/m__a_0.png': inside, 'm/bumps.png': outside });
  expect(packs.data['m/a.gltf']).toHaveLength(0);
  expect(packs.data).not.toHaveProperty(['m/a.bin']);
  expect(packs.diagnostics).toEqual([]);

  buffer.writeFloatLE(5, 0);
  game.write({ 'assets/m/a.bin': buffer });
  expect(modelOf(release(game), 'm/a.gltf').meshes.Mesh_0_0.positions[0]).toBe(5);
});

test('node transforms are baked in with a warning, unless the settings choose', () => {
  const nodes = [{ children: [1, 2], translation: [0, 0, 3] }, { mesh: 0 }, { mesh: 0, scale: [-2, 1, 1] }];
  const { text } = triangle(() => ({ nodes, cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }] }));
  const game = createFreebody({ 'assets/a.gltf': text });
  const baked = release(game);
  expect(modelOf(baked, 'a.gltf').meshes).toMatchObject({
    Mesh_0_0: { positions: [0, 0, 3, 1, 0, 3, 0, 1, 3], indices: [0, 1, 2] },
    Mesh_0_0_1: { positions: [0, 0, 3, -2, 0, 3, 0, 1, 3], indices: [2, 1, 0] },
  });
  expect(baked.stderr).toMatch(/a\.gltf.*no place for: cameras/);
  expect(baked.stderr).toMatch(/a\.gltf.*transforms are baked in/);

  game.write({ 'assets/a.gltf.import.toml': 'apply_transforms = false' });
  const stored = release(game);
  expect(Object.values(modelOf(stored, 'a.gltf').meshes)).toMatchObject([{ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }]);
  expect(stored.stderr).not.toContain('transforms');
});

test('a development build keeps the baked fonts in the asset folder fresh, and never takes them for sources', () => {
  const game = createFreebody(
    { 'assets/a.ttf': font(), 'assets/b.ttf': font(), 'assets/_ENGINE_font_manifest.json': '' },
    'ignore = []\n[font]\ncharacters = "L"',
  );
  const develop = () => {
    expect(game.kiln('package', '--dev').status).toBe(0);
    return listFiles(game.path('assets')).filter((path) => !path.endsWith('.kiln-package.json'));
  };
  release(game);
  const before = snapshot(game.path('dist'));
  expect(game.exists('assets/_ENGINE_fonts')).toBe(false);
  expect(develop()).toContain('_ENGINE_fonts/b.png');
  release(game);
  expect(snapshot(game.path('dist'))).toEqual(before);

  game.remove('assets/b.ttf');
  const baked = ['_ENGINE_font_manifest.json', '_ENGINE_fonts/a.fbfont', '_ENGINE_fonts/a.png'];
  expect(develop()).toEqual([...baked, 'a.ttf', 'story.txt']);
  expect(JSON.parse(game.read(`assets/${baked[0]}`))).toEqual({ 'a.ttf': baked[1] });
  game.remove('assets/a.ttf');
  expect(develop()).toEqual(['story.txt']);
  expect(game.exists('assets/_ENGINE_fonts')).toBe(false);
});

test.each([
  [{ 'fbproject.toml': PROJECT.replace('assets =', 'asets =') }, '', /fbproject\.toml:3: assets: .*"asets"/],
  [{ 'assets/cut.png': noiseSprite(1, 9, 9).subarray(0, 60) }, '', /cut\.png: /],
  [{ 'assets/a.gltf': triangle(() => ({ nodes: [{}], meshes: undefined })).text }, '', /a\.gltf: .*no triangles/],
  [{}, 'hash_names = true', /hash_names cannot be used/],
])('a fault is named, and nothing is packaged (%#)', (files, config, message) => {
  const game = createFreebody(files, config);
  expect(game.kiln('package', '--no-compile')).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(game.exists('dist')).toBe(false);
});

test('a site needs FBUSL, unless it is only staged', () => {
  const game = createFreebody();
  game.remove('deps/FBUSL');
  game.env.PATH = '';
  expect(game.tryPackage('web')).toMatchObject({ status: 1, stderr: expect.stringContaining('FBUSL was not found') });
  expect(game.package('web', '--no-compile').stderr).toContain('staged without FBUSL');
});
