import { expect, test } from 'vitest';
import {
  distanceBetween,
  jsonOfGlb,
  loadScene,
  posedCorners,
  readDocument,
  validationErrors,
} from '../../support/model.js';
import { createProject } from '../../support/project.js';
import { png, TEXT_FBX } from './fixtures.js';

const OBJ = `mtllib crate.mtl
o Crate
v 0 0 0
v 1 0 0
v 1 1.5e0 0
v 0 1.5 0
vt 0 0
vt 1 0.25
usemtl Old wood
f 1/1 2/2 3/2 4/1
`;
const MTL = 'newmtl Old wood\nKd 1 0.5 0.25\nd 0.5\nmap_Kd -s 2 2 1 -clamp on textures/old wood.png\n';

test('an OBJ gives its faces, its material and a link to its texture, and its MTL is not shipped', async () => {
  const project = createProject({
    'assets/crate.obj': OBJ,
    'assets/crate.mtl': MTL,
    'assets/textures/old wood.png': png([1, 2, 3]),
  });
  project.build();
  expect(project.outputs()).toEqual(['crate.glb', 'textures/old wood.png']);
  expect(await validationErrors(project.path('build/assets/crate.glb'))).toEqual([]);
  const [node] = (await readDocument(project.path('build/assets/crate.glb'))).getRoot().listNodes();
  const [primitive] = node.getMesh().listPrimitives();
  const valuesOf = (name) => [...primitive.getAttribute(name).getArray()];
  expect(node.getName()).toBe('Crate');
  expect(valuesOf('POSITION')).toEqual([0, 0, 0, 1, 0, 0, 1, 1.5, 0, 0, 1.5, 0]);
  expect(valuesOf('TEXCOORD_0')).toEqual([0, 1, 1, 0.75, 1, 0.75, 0, 1]);
  expect(valuesOf('NORMAL')).toEqual(Array(4).fill([0, 0, 1]).flat());
  expect(jsonOfGlb(project.output('crate.glb'))).toMatchObject({
    images: [{ uri: 'textures/old%20wood.png' }],
    materials: [
      { name: 'Old wood', alphaMode: 'BLEND', pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 0.25, 0.5] } },
    ],
  });
});

test('an OBJ and MTL saved on Windows give the same model as clean ones', () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', ' \r\n')}`;
  const variants = {
    clean: [OBJ, MTL],
    windows: [windows(OBJ.replace('crate.mtl', '.\\CRATE.MTL')), windows(MTL.replace('textures/old', 'Textures\\Old'))],
    absolute: [OBJ, MTL.replace('textures/', 'C:\\Users\\Zoë\\My Art (2)\\')],
    relative: [
      Buffer.from(
        `# (c) Zo\xeb\n${OBJ.replace('f 1/1 2/2 3/2 4/1', 'f -4/-2\t-3/-1 \\\n -2/-1 -1/-2 # top')}`,
        'latin1',
      ),
      MTL,
    ],
  };
  const project = createProject();
  for (const [name, [obj, mtl]] of Object.entries(variants)) {
    project.write({
      [`assets/${name}/crate.obj`]: obj,
      [`assets/${name}/crate.mtl`]: mtl,
      [`assets/${name}/textures/old wood.png`]: png([1, 2, 3]),
    });
  }
  project.build();
  for (const name of Object.keys(variants))
    expect(project.output(`${name}/crate.glb`), name).toEqual(project.output('clean/crate.glb'));
});

test('OBJ smoothing groups and vertex colours are honoured', async () => {
  const roof = (smoothing) =>
    `v 0 1 0 1 0.5 0\nv 0 1 1 1 0.5 0\nv 1 0 0 1 0.5 0\nv -1 0 0 1 0.5 0\ns ${smoothing}\nf 1 2 3\nf 2 1 4\n`;
  const project = createProject({ 'assets/soft.obj': roof(1), 'assets/hard.obj': roof('off') });
  project.build();
  const firstVertex = async (name) => {
    const [primitive] = (await readDocument(project.path(`build/assets/${name}.glb`)))
      .getRoot()
      .listMeshes()[0]
      .listPrimitives();
    return ['NORMAL', 'COLOR_0']
      .flatMap((semantic) => primitive.getAttribute(semantic).getElement(0, []))
      .map((value) => Math.round(value * 100) + 0);
  };
  expect(await firstVertex('soft')).toEqual([0, 100, 0, 100, 21, 0]);
  expect(await firstVertex('hard')).toEqual([71, 71, 0, 100, 21, 0]);
});

test('a bad OBJ or FBX fails with its line, or with the names of both files', () => {
  const project = createProject({
    'assets/index.obj': 'v 0 0 0\nv 1 0 0\nf 1 2 3\n',
    'assets/comma.obj': 'v 0,5 0 0\n',
    'assets/utf16.obj': Buffer.from(`\ufeff${OBJ}`, 'utf16le'),
    'assets/a/crate.obj': OBJ,
    'assets/b/crate.obj': OBJ,
    'assets/b/crate.mtl': MTL,
    'assets/far.fbx': TEXT_FBX.replace(/P: "RotationPivot"/, 'P: "Lcl Translation","","","",1e300,0,0\n$&'),
    'assets/cut.fbx': TEXT_FBX.slice(0, -20),
  });
  const errors = project.tryBuild().diagnostics.map(({ file, line = '', message }) => `${file}:${line} ${message}`);
  expect(errors.sort()).toEqual([
    expect.stringMatching(/^a\/crate.obj: material library "crate.mtl" not found/),
    expect.stringMatching(/^b\/crate.obj: texture "textures\/old wood.png" not found; b\/crate.mtl needs it/),
    'comma.obj:1 "0,5" is not a number',
    'cut.fbx: the FBX ends early',
    expect.stringMatching(/^far.fbx: the transform of ".*" is out of range/),
    'index.obj:3 there is no vertex 3; only 2 come before this line',
    expect.stringMatching(/^utf16.obj: .*UTF-8/),
  ]);
});

test('an FBX is turned to Y up and metres, and swings about its pivot', async () => {
  const project = createProject({ 'assets/door.fbx': TEXT_FBX });
  project.build();
  const path = project.path('build/assets/door.glb');
  expect(await validationErrors(path)).toEqual([]);
  expect(jsonOfGlb(project.output('door.glb')).nodes).toMatchObject([
    { name: 'Door', children: [1], extras: { locked: 1 } },
    { name: 'Handle' },
  ]);
  const { scene, animations } = await loadScene(path);
  for (const time of [0, 0.37, 1]) {
    const [x, z] = [1 - Math.cos((time * Math.PI) / 2), Math.sin((time * Math.PI) / 2)];
    const expected = [
      [x, 0, z],
      [x, 2, z],
      [1, 0, 0],
      [1, 2, 0],
    ];
    expect(distanceBetween(posedCorners(scene, animations[0], time), expected)).toBeLessThan(0.001);
  }
});

test("an FBX joint that ignores its parent's uneven scale is not stretched", async () => {
  const arm = `Model: 7, "Model::Arm", "Null" { Properties70: { P: "Lcl Scaling", "", "", "A",3,1,1 } }\n  AnimationStack:`;
  const text = TEXT_FBX.replace('AnimationStack:', arm)
    .replace('P: "locked"', 'P: "InheritType", "enum", "", "",2\nP: "locked"')
    .replace('C: "OO",9007199254740993,0', 'C: "OO",7,0\nC: "OO",9007199254740993,7');
  const project = createProject({ 'assets/door.fbx': text });
  project.build();
  const { scene, animations } = await loadScene(project.path('build/assets/door.glb'));
  const [a, b] = posedCorners(scene, animations[0], 0.5);
  expect(distanceBetween([a], [b])).toBeCloseTo(1, 3);
});

test('a material is found whatever the letter case, form of accents or comment after its name', () => {
  const [obj, mtl] = [OBJ, MTL].map((text) => text.replace('Old wood', 'Chêne #2'));
  const variants = {
    clean: [obj, mtl],
    decomposed: [obj.normalize('NFD'), mtl],
    capitals: [obj.toUpperCase().replace('O CRATE', 'O Crate'), mtl],
    comments: [obj.replace('#2', '#2 # oak'), mtl.replace('.png', '.png # grain')],
  };
  const project = createProject();
  for (const [name, texts] of Object.entries(variants)) {
    project.write({
      [`assets/${name}/crate.obj`]: texts[0],
      [`assets/${name}/crate.mtl`]: texts[1],
      [`assets/${name}/textures/old wood.png`]: png([1, 2, 3]),
    });
  }
  expect(project.build().diagnostics).toEqual([]);
  expect(jsonOfGlb(project.output('clean/crate.glb')).materials[0].name).toBe('Chêne #2');
  for (const name of Object.keys(variants)) {
    expect(project.output(`${name}/crate.glb`), name).toEqual(project.output('clean/crate.glb'));
  }
});

test('a statement that would be lost, a name in another encoding and an empty MTL are each reported', () => {
  const project = createProject({
    'assets/crate.mtl': '',
    'assets/empty.obj': OBJ,
    'assets/latin.obj': Buffer.from(OBJ.replace('Crate', 'Boîte'), 'latin1'),
    'assets/pasted.obj': OBJ.replace('v 1 0', 'v\u00a01 0'),
  });
  expect(project.tryBuild().diagnostics.toSorted((a, b) => a.file.localeCompare(b.file))).toMatchObject([
    { file: 'empty.obj', severity: 'warning', message: expect.stringContaining('"Old wood" is in no MTL') },
    { file: 'latin.obj', line: 2, message: expect.stringContaining('not UTF-8') },
    { file: 'pasted.obj', line: 4, message: expect.stringContaining('no-break space') },
  ]);
});
