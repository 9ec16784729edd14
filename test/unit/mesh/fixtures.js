import { PNG } from 'pngjs';
import { makeGltf, wavyGrid } from '../../support/model.js';

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

export function png(color, size = 4) {
  const image = new PNG({ width: size, height: size });
  image.data = Buffer.alloc(size * size * 4, Buffer.from([...color, 255]));
  return PNG.sync.write(image);
}

/** A triangle with a material for each image. An image is its glTF JSON, or a URI. */
export function texturedGltf(
  images,
  material = (index) => ({ pbrMetallicRoughness: { baseColorTexture: { index } } }),
) {
  return makeGltf((add) => {
    const attributes = { POSITION: add('VEC3', TRIANGLE), TEXCOORD_0: add('VEC2', [0, 0, 1, 0, 0, 1]) };
    return {
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: images.map((_, index) => ({ attributes, material: index })) }],
      materials: images.map((_, index) => material(index)),
      textures: images.map((_, source) => ({ source })),
      images: images.map((image) => (typeof image === 'string' ? { uri: image } : image)),
    };
  }).text;
}

/** A sheet that bends at a joint and bulges by a morph target, in clips of 31 keys with these names. */
export function riggedGltf(clipNames = ['Idle'], size = 12) {
  const { positions, uvs, indices } = wavyGrid(size);
  const perVertex = (value) => Array.from({ length: positions.length / 3 }, (_, i) => value(positions[i * 3])).flat();
  const times = Array.from({ length: 31 }, (_, key) => key / 30);
  return makeGltf((add) => {
    const attributes = {
      POSITION: add('VEC3', positions),
      TEXCOORD_0: add('VEC2', uvs),
      JOINTS_0: add('VEC4', Uint8Array.from(perVertex((x) => [0, x > 0 ? 1 : 0, 0, 0]))),
      WEIGHTS_0: add(
        'VEC4',
        perVertex((x) => [1 - x, x, 0, 0]),
      ),
    };
    const targets = [
      {
        POSITION: add(
          'VEC3',
          perVertex((x) => [0, 0, x * (1 - x)]),
        ),
      },
    ];
    const input = add('SCALAR', times);
    const clip = (name, number) => ({
      name,
      samplers: [
        {
          input,
          output: add(
            'VEC4',
            times.flatMap((t) => [0, Math.sin(t / (2 + number)), 0, Math.cos(t / (2 + number))]),
          ),
        },
        {
          input,
          output: add(
            'SCALAR',
            times.map((t) => Math.min(1, t * 2)),
          ),
        },
        {
          input,
          output: add(
            'VEC3',
            times.flatMap(() => [1, 1, 1]),
          ),
        },
      ],
      channels: [
        [2, 'rotation'],
        [0, 'weights'],
        [2, 'scale'],
      ].map(([node, path], sampler) => ({ sampler, target: { node, path } })),
    });
    return {
      scenes: [{ nodes: [0, 1] }],
      nodes: [{ name: 'Sheet', mesh: 0, skin: 0 }, { name: 'Hip', children: [2] }, { name: 'Knee' }],
      skins: [{ joints: [1, 2] }],
      meshes: [{ primitives: [{ attributes, targets, indices: add('SCALAR', indices) }] }],
      animations: clipNames.map(clip),
    };
  }).text;
}

/** A text FBX in centimetres with Z up: a quad on a pivoted node that turns 90 degrees in a second. */
export const TEXT_FBX = `; FBX 7.5.0 project file
FBXHeaderExtension: { FBXVersion: 7500 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Geometry: 1, "Geometry::Door", "Mesh" {
    Vertices: *12 { a: 0,0,0,100,0,0,100,0,200,0,0,200 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 9007199254740993, "Model::Door", "Mesh" { Properties70: {
    P: "RotationPivot", "Vector3D", "Vector", "",100,0,0
    P: "locked", "int", "Integer", "A+U",1,0,1
  } }
  Model: 9007199254740992, "Model::Handle", "Null" { }
  AnimationStack: 3, "AnimStack::Open", "" { }
  AnimationLayer: 4, "AnimLayer::Base", "" { }
  AnimationCurveNode: 5, "AnimCurveNode::R", "" { }
  AnimationCurve: 6, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,90 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
}
Connections: {
  C: "OO",9007199254740993,0
  C: "OO",9007199254740992,9007199254740993
  C: "OO",1,9007199254740993
  C: "OO",4,3
  C: "OO",5,4
  C: "OP",5,9007199254740993, "Lcl Rotation"
  C: "OP",6,5, "d|Z"
}
`;
