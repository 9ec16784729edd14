import { type ClassicMap, type ClassicMaterial, plainMaterial, roughnessOfShininess } from '../classic-material.ts';
import { type FbxDocument, type FbxObject, inputsOf, numberProperty, vectorProperty } from './document.ts';
import { childOf, childrenOf, textOf } from './record.ts';

/** By the last part of a property's name: FBX's own, then those of 3ds Max's and Maya's physical materials. */
const SLOTS: [RegExp, string][] = [
  [/^(DiffuseColor|base_color_map|baseColor|TEX_color_map)$/, 'color'],
  [/^(EmissiveColor|EmissiveFactor|emit_color_map|emissionColor|TEX_emissive_map)$/, 'emissive'],
  [/^(NormalMap|norm_map|normalCamera|TEX_normal_map)$/, 'normal'],
  [/^(TransparentColor|TransparencyFactor|cutout_map|opacity_map|opacity)$/, 'opacity'],
];

/** The materials that some node uses. */
export function readFbxMaterials({ objects, root }: FbxDocument): Map<FbxObject, ClassicMaterial> {
  const fromBlender = textOf(childOf(root, 'FBXHeaderExtension'), 'Creator').includes('Blender');
  const embedded = new Map<string, Uint8Array>();
  for (const video of objects.filter(({ kind }) => kind === 'Video')) {
    // An image that is used twice is stored with only one of its clips.
    const bytes = contentOf(video);
    if (bytes.length > 0) embedded.set(fileOf(video), bytes);
  }
  const materials = new Map<FbxObject, ClassicMaterial>();
  for (const node of objects.filter(({ kind }) => kind === 'Model')) {
    for (const object of inputsOf(node, 'Material').filter((material) => !materials.has(material))) {
      const maps: ClassicMaterial['maps'] = {};
      // Version 6 connects a diffuse texture to the node instead.
      const ofNode = inputsOf(node, 'Texture')[inputsOf(node, 'Material').indexOf(object)];
      const inputs = ofNode ? [...object.inputs, { object: ofNode, property: 'DiffuseColor' }] : object.inputs;
      for (const { object: input, property = '' } of inputs) {
        const layers =
          input.kind === 'LayeredTexture' ? inputsOf(input, 'Texture') : input.kind === 'Texture' ? [input] : [];
        const name = property.split('|').at(-1) ?? '';
        const slot = SLOTS.find(([pattern]) => pattern.test(name))?.[1] ?? name;
        for (const [layer, texture] of layers.entries()) {
          const map = readMap(texture, node, embedded);
          if (map.file || map.bytes) maps[layer === 0 ? slot : `${slot} layer`] ??= map;
        }
      }
      materials.set(object, readMaterial(object, maps, fromBlender));
    }
  }
  return materials;
}

function readMaterial(
  { name, properties }: FbxObject,
  maps: ClassicMaterial['maps'],
  fromBlender: boolean,
): ClassicMaterial {
  const number = (key: string, fallback: number) => numberProperty(properties, key, fallback);
  // A map replaces its colour, but not the colour's factor.
  const color = (prefix: string, fallback: number, map?: ClassicMap) =>
    (map ? [1, 1, 1] : vectorProperty(properties, `${prefix}Color`, fallback)).map(
      (value) => value * number(`${prefix}Factor`, 1),
    );
  const clearness = vectorProperty(properties, 'TransparentColor').reduce((sum, value) => sum + value / 3, 0);
  const shininess = number('ShininessExponent', number('Shininess', 0));
  return {
    ...plainMaterial(name),
    maps,
    color: color('Diffuse', 0.8, maps.color),
    emissive: color('Emissive', 0, maps.emissive),
    opacity: maps.opacity ? 1 : number('Opacity', 1 - clearness * number('TransparencyFactor', 0)),
    // Blender stores its roughness and metalness in these two fields.
    roughness: fromBlender ? 1 - Math.sqrt(shininess) / 10 : roughnessOfShininess(shininess),
    metallic: fromBlender ? number('ReflectionFactor', 0) : 0,
  };
}

function readMap(texture: FbxObject, node: FbxObject, embedded: Map<string, Uint8Array>): ClassicMap {
  const { properties } = texture;
  const [video = texture] = inputsOf(texture, 'Video');
  const [geometry = node] = inputsOf(node, 'Geometry');
  const uvSets = childrenOf(geometry.record, 'LayerElementUV').map((layer) => textOf(layer, 'Name'));
  const clamps = (name: string) => numberProperty(properties, name, 0) === 1;
  return {
    file: fileOf(texture) || fileOf(video),
    bytes: embedded.get(fileOf(video)),
    clamp: [clamps('WrapModeU'), clamps('WrapModeV')],
    offset: vectorProperty(properties, 'Translation'),
    scale: vectorProperty(properties, 'Scaling', 1),
    texCoord: Math.max(0, uvSets.indexOf(String(properties.get('UVSet')?.values[0]))),
  };
}

function fileOf({ record }: FbxObject): string {
  return textOf(record, 'RelativeFilename') || textOf(record, 'FileName') || textOf(record, 'Filename');
}

/** It may be in several pieces, which text files hold as base64. */
function contentOf({ record }: FbxObject): Uint8Array {
  const pieces = childOf(record, 'Content')?.values ?? [];
  if (pieces[0] instanceof Uint8Array) return Buffer.concat(pieces.filter((piece) => piece instanceof Uint8Array));
  return Buffer.concat(
    pieces.filter((piece) => typeof piece === 'string').map((piece) => Buffer.from(piece, 'base64')),
  );
}
