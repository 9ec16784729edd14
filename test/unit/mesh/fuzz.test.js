import { test } from 'vitest';
import { fuzzModel } from '../../support/fuzz-model.js';
import { createProject } from '../../support/project.js';
import { riggedGltf, TEXT_FBX } from './fixtures.js';

test('a damaged GLB is read or refused', () => {
  const project = createProject({ 'assets/a.gltf': riggedGltf(['Idle'], 2) });
  project.build();
  return fuzzModel('.glb', project.output('a.glb'), 500);
});

test('a glTF with a wrong value anywhere is read or refused', () => {
  const replaceOne = (bytes, random) => {
    let countdown = 1 + random.below(200);
    const wrong = random.pick([null, -1, 1.5, 1e9, 'x', [], {}, [[]], undefined, 3]);
    return Buffer.from(JSON.stringify(JSON.parse(bytes), (_, value) => (countdown-- === 0 ? wrong : value)));
  };
  return fuzzModel('.gltf', Buffer.from(riggedGltf(['Idle'], 2)), 1500, replaceOne);
});

test('a damaged OBJ or MTL is read or refused', () => {
  // The file is its own material library.
  const mtl = 'mtllib model.obj\nnewmtl a\nKd 1 1 1\nmap_Kd -o 1 1 a.png\nusemtl a\n';
  const obj =
    'v 0 0 0 1 1 1\nv 2 0 0\nv 1 .5 0\nv 1 2 0\nvt 0 1\nvn 0 0 1\ng a\ns 1\nf 1/1/1 2//1 3/1 -1\nl 1 2 3\np 1\n';
  return fuzzModel('.obj', Buffer.from(mtl + obj), 1000);
});

test('a damaged text FBX is read or refused', () => {
  const replaceDigit = (bytes, random) => {
    const digits = [...bytes.keys()].filter((at) => /[\d{}]/.test(String.fromCharCode(bytes[at])));
    return bytes.with(random.pick(digits), random.pick(Buffer.from('0179-e{}"')));
  };
  return fuzzModel('.fbx', Buffer.from(TEXT_FBX), 500, replaceDigit);
});
