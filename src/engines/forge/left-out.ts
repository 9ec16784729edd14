import type { TextureInfo } from '../../media/mesh/gltf/schema.ts';
import type { Model } from '../../media/mesh/model.ts';
import { textureSlots } from '../../media/mesh/texture-roles.ts';
import { hasTriangles } from './parts.ts';

const HELD_ATTRIBUTE = /^(POSITION|NORMAL|TANGENT|(TEXCOORD|JOINTS|WEIGHTS)_0)$/;
/** These say how data is stored, and loading undoes them. */
const STORAGE_EXTENSION = /_(compression|quantization|texture_(webp|avif|basisu))$/;
const TRANSFORM = 'KHR_texture_transform';
const REPEAT = 10497;

/** Exporters write the extension even where it changes nothing. */
function isTransformed({ extensions }: TextureInfo): boolean {
  const { offset = [0, 0], rotation = 0, scale = [1, 1], texCoord = 0 } = extensions?.[TRANSFORM] ?? {};
  return (
    [offset, rotation, texCoord].flat().some((value) => value !== 0) || [scale].flat().some((value) => value !== 1)
  );
}

/** Names what a model has and Forge's formats have no place for. */
export function leftOutOf(model: Model, keepsTangents: boolean): string[] {
  const { meshes = [], materials = [], samplers = [], cameras = [], extensionsUsed = [] } = model.json;
  const primitives = meshes.flatMap((mesh) => mesh.primitives);
  const attributes = new Set(primitives.flatMap((primitive) => Object.keys(primitive.attributes)));
  const slots = materials.flatMap(textureSlots).map(([, slot]) => slot);
  const features = {
    'points and lines': primitives.some((primitive) => !hasTriangles(model, primitive)),
    'the tangents that only some primitives have': attributes.has('TANGENT') && !keepsTangents,
    "a texture's choice of UV set": slots.some(({ texCoord }) => texCoord),
    [TRANSFORM]: slots.some(isTransformed),
    'texture wrap modes': samplers.some(({ wrapS = REPEAT, wrapT = REPEAT }) => wrapS !== REPEAT || wrapT !== REPEAT),
    cameras: cameras.length > 0,
  };
  return [
    ...[...attributes].filter((name) => !HELD_ATTRIBUTE.test(name)),
    ...Object.entries(features).flatMap(([name, present]) => (present ? [name] : [])),
    ...extensionsUsed.filter((name) => name !== TRANSFORM && !STORAGE_EXTENSION.test(name)),
  ];
}
