import { type Gltf, type Material, Mode, type TextureInfo } from '../../media/mesh/gltf/schema.ts';
import { textureSlots } from '../../media/mesh/texture-roles.ts';

const mappingOf = ({ texCoord = 0, extensions }: TextureInfo) =>
  JSON.stringify({ texCoord, ...extensions?.KHR_texture_transform });

function isScaled({ pbrMetallicRoughness: pbr = {}, emissiveTexture, emissiveFactor }: Material): boolean {
  const factors = [
    pbr.baseColorTexture && pbr.baseColorFactor,
    pbr.metallicRoughnessTexture && [pbr.metallicFactor, pbr.roughnessFactor],
    emissiveTexture && emissiveFactor,
  ];
  return factors.flat().some((factor) => factor !== undefined && factor !== 1);
}

/** What a model has that an `.fbmesh` cannot hold. */
export function lossesOf(json: Gltf): string[] {
  const { nodes = [], meshes = [], materials = [], skins, animations, cameras, extensions } = json;
  const primitives = meshes.flatMap((mesh) => mesh.primitives);
  const has = (attribute: string) => primitives.some(({ attributes }) => attribute in attributes);
  const mappings = (material: Material) => new Set(textureSlots(material).map(([, info]) => mappingOf(info)));
  const found = {
    skins: skins?.length,
    animations: animations?.length,
    'morph targets': primitives.some(({ targets }) => targets?.length),
    'vertex colours': has('COLOR_0'),
    tangents: has('TANGENT') && materials.some(({ normalTexture }) => normalTexture),
    'points and lines': primitives.some(({ mode = Mode.triangles }) => mode < Mode.triangles),
    'GPU instances': nodes.some((node) => node.extensions?.EXT_mesh_gpu_instancing),
    cameras: cameras?.length,
    lights: extensions?.KHR_lights_punctual,
    'occlusion textures': materials.some(({ occlusionTexture }) => occlusionTexture),
    'alpha modes': materials.some(({ alphaMode = 'OPAQUE' }) => alphaMode !== 'OPAQUE'),
    'a factor on a texture': materials.some(isScaled),
    'two UV mappings in a material': materials.some((material) => mappings(material).size > 1),
  };
  const ofMaterials = new Set(materials.flatMap((material) => Object.keys(material.extensions ?? {})));
  return [...Object.entries(found).flatMap(([name, present]) => (present ? [name] : [])), ...ofMaterials];
}
