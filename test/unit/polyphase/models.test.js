import { Document, NodeIO } from '@gltf-transform/core';
import { AnimationMixer, Matrix4, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { readEngineShape } from '../../../src/engines/polyphase/import/engine-shape.ts';
import { createPolyphase, readOct } from '../../support/polyphase.js';
import { mutate, seeded } from '../../support/random.js';
import { paintPng } from '../../support/sprites.js';

function modelling() {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const values = (type, numbers, Type = Float32Array) =>
    document.createAccessor().setBuffer(buffer).setType(type).setArray(Type.from(numbers));
  const triangle = () =>
    document.createPrimitive().setAttribute('POSITION', values('VEC3', [0, 0, 0, 1, 0, 0, 0, 2, 0]));
  const node = (name, parent = scene, primitive = undefined) => {
    const made = document.createNode(name).setMesh(primitive ? document.createMesh().addPrimitive(primitive) : null);
    parent.addChild(made);
    return made;
  };
  return { document, scene, values, triangle, node };
}

const cooked = (game, name) => readOct(game.read(`Intermediate/Cooked/Game/Assets/${name}.oct`));
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 4));

test('a model becomes a mesh for each material, placed by its nodes, with its collision shapes', async () => {
  const { document, scene, values, triangle, node } = modelling();
  const image = document
    .createTexture()
    .setMimeType('image/png')
    .setImage(paintPng(4, 4, () => [9, 8, 7, 255]));
  const glass = document
    .createMaterial()
    .setAlphaMode('BLEND')
    .setDoubleSided(true)
    .setBaseColorFactor([1, 0.5, 0, 0.25]);
  const painted = document.createMaterial().setBaseColorTexture(image).setNormalTexture(image);
  const coloured = triangle().setAttribute('COLOR_0', values('VEC3', [1, 0, 0, 0, 1, 0, 0, 0, 1]));
  node('Body', scene, coloured.setMaterial(painted)).setTranslation([10, 0, 0]).setScale([-1, 1, 1]);
  node('Window', scene, triangle().setMaterial(glass));
  node('UBX_Body', scene, triangle()).setTranslation([0, 5, 0]).setScale([2, 2, 2]);
  const game = createPolyphase({ 'Assets/Car.glb': await new NodeIO().writeBinary(document) });
  expect(game.build().diagnostics).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('normalTexture') },
  ]);

  const body = cooked(game, 'Car');
  const corners = body.indices.map((index) => body.vertices[index]);
  // The mirror would turn it inside out, so two corners swap.
  expect(corners.map(({ position }) => position)).toEqual([
    [10, 0, 0],
    [10, 2, 0],
    [9, 0, 0],
  ]);
  expect(corners[1]).toMatchObject({ normal: near([0, 0, 1]), color: [0, 0, 255, 255] });
  expect(body).toMatchObject({ material: 'M_Car', bounds: near([9.5, 1, 0, Math.hypot(0.5, 1)]) });
  expect(body.shapes).toEqual([{ kind: 1, values: [1, 2, 0], origin: [1, 7, 0] }]);
  expect(cooked(game, 'M_Car')).toMatchObject({ texture: 'T_Car', blend: 0, cull: 1 });
  expect([...cooked(game, 'T_Car').pixels.subarray(0, 4)]).toEqual([9, 8, 7, 255]);
  expect(cooked(game, cooked(game, 'Car_1').material)).toMatchObject({
    texture: '',
    blend: 2,
    cull: 0,
    color: [1, 0.5, 0, 0.25],
  });
});

test('models share a texture file, and their buffers ship only while they do', async () => {
  const { document, scene, triangle, node } = modelling();
  const image = document
    .createTexture()
    .setURI('Wood.png')
    .setMimeType('image/png')
    .setImage(paintPng(4, 4, () => [1, 2, 3, 255]));
  node('Box', scene, triangle().setMaterial(document.createMaterial().setBaseColorTexture(image)));
  const { json, resources } = await new NodeIO().writeJSON(document, { basename: 'shared' });
  const game = createPolyphase({
    ...Object.fromEntries(Object.entries(resources).map(([name, bytes]) => [`Assets/${name}`, bytes])),
    'Assets/A.gltf': JSON.stringify(json),
    'Assets/B.gltf': JSON.stringify(json),
  });
  game.build();
  expect([cooked(game, 'M_A').texture, cooked(game, 'M_B').texture]).toEqual(['Wood', 'Wood']);
  expect(game.files('Intermediate/Cooked/Game/Assets')).toContain('shared.bin');
  game.write({ 'kiln.toml': '[pipeline]\nengine = "polyphase"\n[oct]\nkeep_source = false' });
  game.build();
  expect(game.files('Intermediate/Cooked/Game/Assets').join(' ')).toBe(
    'A.oct B.oct M_A.oct M_B.oct SC_Level.oct Wood.oct',
  );
});

/** Where the engine puts each vertex, `ticks` into the first clip. */
function posed({ bones, clips, vertices }, ticks) {
  const sample = (keys, Type, blend) => {
    const next = Math.max(
      0,
      keys.findIndex(([time]) => time > ticks),
    );
    const [[start, ...from], [end, ...to]] = [keys[Math.max(0, next - 1)], keys[next]];
    return new Type(...from)[blend](new Type(...to), next ? (ticks - start) / (end - start) : 0);
  };
  const inverseBinds = bones.map(({ inverseBind }) => new Matrix4().fromArray(inverseBind));
  const worlds = [];
  for (const [index, { parent }] of bones.entries()) {
    const channel = clips[0].channels.find(({ bone }) => bone === index);
    const local = channel
      ? new Matrix4().compose(
          sample(channel.position, Vector3, 'lerp'),
          sample(channel.rotation, Quaternion, 'slerp'),
          sample(channel.scale, Vector3, 'lerp'),
        )
      : inverseBinds[index]
          .clone()
          .invert()
          .premultiply(inverseBinds[parent] ?? new Matrix4());
    worlds.push(local.premultiply(worlds[parent] ?? new Matrix4()));
  }
  return vertices.map(({ position, bones: used, weights }) =>
    used.reduce(
      (sum, bone, slot) =>
        sum.addScaledVector(
          new Vector3(...position).applyMatrix4(inverseBinds[bone]).applyMatrix4(worlds[bone]),
          weights[slot],
        ),
      new Vector3(),
    ),
  );
}

test('a skinned model moves as three.js moves it: stepped and cubic keys, a turned parent, and a hat on a bone', async () => {
  const { document, scene, values, triangle, node } = modelling();
  const hip = node('Hip', node('Armature').setRotation([Math.SQRT1_2, 0, 0, Math.SQRT1_2]).setScale([2, 2, 2]));
  const head = node('Head', hip).setTranslation([0, 1, 0]);
  const inverseBinds = [...new Matrix4().makeTranslation(0, -1, 0).elements, ...new Matrix4().elements];
  const skin = document.createSkin().addJoint(head).addJoint(hip).setInverseBindMatrices(values('MAT4', inverseBinds));
  const skinned = triangle()
    .setAttribute('JOINTS_0', values('VEC4', [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0], Uint8Array))
    .setAttribute('WEIGHTS_0', values('VEC4', [1, 0, 0, 0, 0.25, 0.75, 0, 0, 1, 0, 0, 0]));
  node('Body', scene, skinned).setSkin(skin);
  node('Hat', head, triangle()).setTranslation([0, 3, 1]);
  const clip = document.createAnimation('Nod');
  const animate = (target, path, interpolation, type, numbers) => {
    const sampler = document
      .createAnimationSampler()
      .setInput(values('SCALAR', [0, 1, 2]))
      .setOutput(values(type, numbers));
    clip.addSampler(sampler.setInterpolation(interpolation));
    clip.addChannel(document.createAnimationChannel().setSampler(sampler).setTargetNode(target).setTargetPath(path));
  };
  animate(head, 'rotation', 'LINEAR', 'VEC4', [0, 0, 0, 1, 0, 0, 0.6, 0.8, 0.6, 0, 0, 0.8]);
  animate(head, 'scale', 'STEP', 'VEC3', [1, 1, 1, 2, 2, 2, 1, 1, 1]);
  animate(
    hip,
    'translation',
    'CUBICSPLINE',
    'VEC3',
    Array.from({ length: 27 }, (_, at) => (at * 7) % 4),
  );
  animate(node('Event_Step'), 'translation', 'STEP', 'VEC3', [0, 0, 0, 1, 0, 0, 2, 0, 0]);
  const glb = await new NodeIO().writeBinary(document);
  const game = createPolyphase({ 'Assets/Hero.glb': glb });
  expect(game.build().diagnostics).toEqual([]);
  const mesh = cooked(game, 'Hero');
  expect(mesh.clips).toMatchObject([{ name: 'Nod', timing: [2000, 1000], events: [{ name: 'Step' }] }]);
  expect(mesh.clips[0].events[0].keys).toEqual([
    [0, 0, 0, 0],
    [1000, 1, 0, 0],
    [2000, 2, 0, 0],
  ]);

  const three = await new GLTFLoader().parseAsync(glb.slice().buffer, '');
  const mixer = new AnimationMixer(three.scene);
  mixer.clipAction(three.animations[0]).play();
  for (const seconds of [0, 0.4, 0.95, 1.3]) {
    mixer.setTime(seconds);
    three.scene.updateMatrixWorld(true);
    const expected = ['Body', 'Hat'].flatMap((name) => {
      const object = three.scene.getObjectByName(name);
      return [0, 1, 2].map((vertex) =>
        object.getVertexPosition(vertex, new Vector3()).applyMatrix4(object.matrixWorld),
      );
    });
    const distances = posed(mesh, seconds * 1000).map((point, vertex) => point.distanceTo(expected[vertex]));
    expect(distances).toHaveLength(6);
    expect(Math.max(...distances), `at ${seconds} s`).toBeLessThan(0.005);
  }
});

const SHAPE = `<COLLADA><up_axis>Z_UP</up_axis><mesh>
<source id="p"><float_array id="pa" count="12">0 0 0 1 0 0 1 0 -1 0 0 -1</float_array></source>
<source id="t"><float_array id="ta" count="2">0.5 0.25</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="1"><input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#t" offset="1"/>
<vcount>4 </vcount><p>0 0 1 0 2 0 3 0</p></polylist></mesh></COLLADA>`;

test('an engine that its editor has never run still gives a game its shapes and default materials', () => {
  const game = createPolyphase({ 'Polyphase/Engine/Assets/Meshes/SM_Plane.dae': SHAPE, 'Assets/Own.dae': 'not read' });
  game.build();
  const engineAsset = (path) => readOct(game.read(`Intermediate/Cooked/Engine/Assets/${path}.oct`));
  const plane = engineAsset('Meshes/SM_Plane');
  expect(plane).toMatchObject({ material: 'M_Default', collision: 1, indices: [0, 1, 2, 0, 2, 3] });
  expect(plane.vertices[2]).toMatchObject({ position: [1, 0, -1], uv: [0.5, 0.75], normal: near([0, 1, 0]) });
  expect([engineAsset('Materials/M_Default').shading, engineAsset('Materials/M_DefaultUnlit').shading]).toEqual([1, 0]);
});

test('a damaged shape is read or refused, and never crashes', () => {
  const random = seeded(5);
  let refused = 0;
  for (let round = 0; round < 500; round++) {
    try {
      readEngineShape(mutate(Buffer.from(SHAPE), random));
    } catch (error) {
      expect(error, error.stack).toBeInstanceOf(KilnError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(50);
});
