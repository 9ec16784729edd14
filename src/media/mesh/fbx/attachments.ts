import { declareExtension } from '../gltf/extensions.ts';
import type { Camera, Gltf, Node } from '../gltf/schema.ts';
import { quaternionOfEuler } from '../quaternion.ts';
import { type FbxObject, inputsOf, numberProperty, type Properties, vectorProperty } from './document.ts';

const LIGHTS = 'KHR_lights_punctual';
const LIGHT_TYPES = ['point', 'directional', 'spot'];
const RADIANS = Math.PI / 180;

/**
 * A child node for the camera or light of `owner`, if it has one. It needs a node of its own to turn it:
 * FBX cameras look along +X and lights along -Y, where glTF's both look along -Z.
 */
export function addAttachment(
  json: Gltf,
  owner: FbxObject,
  metres: number,
  warn: (message: string) => void,
): Node | undefined {
  // Version 6 keeps the attribute's properties in the node.
  const [{ subtype, properties } = owner] = inputsOf(owner, 'NodeAttribute');
  if (subtype === 'Camera' && numberProperty(properties, 'CameraProjectionType', 0) !== 0) {
    warn(`camera "${owner.name}" is orthographic, and FBX does not say its size; only its node is kept`);
  } else if (subtype === 'Camera') {
    json.cameras ??= [];
    const camera = json.cameras.push(readCamera(owner.name, properties, metres)) - 1;
    return { name: `${owner.name}_camera`, camera, rotation: quaternionOfEuler([0, -90, 0]) };
  } else if (subtype === 'Light') {
    const lights = [...((json.extensions?.[LIGHTS].lights ?? []) as object[]), readLight(owner.name, properties)];
    json.extensions = { [LIGHTS]: { lights } };
    declareExtension(json, LIGHTS, 'optional');
    const extensions = { [LIGHTS]: { light: lights.length - 1 } };
    return { name: `${owner.name}_light`, extensions, rotation: quaternionOfEuler([-90, 0, 0]) };
  }
  return undefined;
}

function readCamera(name: string, properties: Properties, metres: number): Camera {
  const number = (key: string, fallback: number) => Math.max(0, numberProperty(properties, key, 0)) || fallback;
  const filmHeight = number('FilmHeight', 0.612);
  const aspectRatio = number('FilmWidth', 0.816) / filmHeight;
  // By `ApertureMode`: both angles are given, the horizontal one, the vertical one, or a focal length in millimetres.
  const halfTangents = [
    Math.tan((number('FieldOfViewY', 40) * RADIANS) / 2),
    Math.tan((number('FieldOfView', 25) * RADIANS) / 2) / aspectRatio,
    Math.tan((number('FieldOfView', 25) * RADIANS) / 2),
    (filmHeight * 25.4) / 2 / number('FocalLength', 35),
  ];
  const yfov = 2 * Math.atan(Math.abs(halfTangents[numberProperty(properties, 'ApertureMode', 2)] ?? halfTangents[2]));
  const znear = number('NearPlane', 10) * metres;
  const zfar = Math.max(znear * 2, number('FarPlane', 4000) * metres);
  return { name, type: 'perspective', perspective: { yfov, aspectRatio, znear, zfar } };
}

function readLight(name: string, properties: Properties): object {
  const type = LIGHT_TYPES[numberProperty(properties, 'LightType', 0)] ?? 'point';
  const halfAngle = (key: string, fallback: number) =>
    (Math.abs(numberProperty(properties, key, fallback)) * RADIANS) / 2;
  const outerConeAngle = Math.min(Math.PI / 2, halfAngle('OuterAngle', 45) || Math.PI / 8);
  const innerConeAngle = Math.min(halfAngle('InnerAngle', 0), outerConeAngle * 0.99);
  return {
    name,
    type,
    color: vectorProperty(properties, 'Color', 1).map((value) => Math.min(1, Math.max(0, value))),
    intensity: Math.max(0, numberProperty(properties, 'Intensity', 100)) / 100,
    spot: type === 'spot' ? { innerConeAngle, outerConeAngle } : undefined,
  };
}
