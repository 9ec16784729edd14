import { type Identity, newHeader, OctWriter } from './stream.ts';

const SHADINGS = ['unlit', 'lit', 'toon'] as const;
const BLENDS = ['opaque', 'masked', 'translucent', 'additive'] as const;
const CULLS = ['none', 'back', 'front'] as const;
const TEXTURE_SLOTS = 4;
const REPLACE = 0;
const MODULATE = 1;
const TOON_STEPS = 2;

export interface Material {
  shading?: (typeof SHADINGS)[number];
  blend?: (typeof BLENDS)[number];
  cull?: (typeof CULLS)[number];
  /** The name of a texture asset. */
  texture?: string;
  uvMap?: number;
  uvOffset?: number[];
  uvScale?: number[];
  color?: number[];
  maskCutoff?: number;
  specular?: number;
  shininess?: number;
}

/** A MaterialLite. What is left out takes the engine's default. */
export function encodeMaterial(identity: Identity, material: Material): Uint8Array {
  const { shading = 'lit', blend = 'opaque', cull = 'back', uvOffset = [0, 0], uvScale = [1, 1] } = material;
  const { color = [1, 1, 1, 1], maskCutoff = 0.5, specular = 0, shininess = 32 } = material;
  const [shaderParameters, texturesInUse, sortPriority] = [0, 1, 0];
  const [fresnelColor, fresnelPower, emission, wrapLighting, opacity] = [[1, 0, 0, 0], 1, 0, 0, 1];
  const [disableDepthTest, fresnel, fog, nodeGraph] = [false, false, true, false];

  const writer = new OctWriter().header(newHeader('MaterialLite', identity)).u32(shaderParameters);
  writer.u32(SHADINGS.indexOf(shading)).u32(BLENDS.indexOf(blend)).u32(MODULATE).u32(texturesInUse);
  writer
    .reference(material.texture)
    .u8(material.uvMap ?? 0)
    .u8(REPLACE);
  for (let slot = 1; slot < TEXTURE_SLOTS; slot++) writer.reference().u8(0).u8(MODULATE);
  for (let uvMap = 0; uvMap < 2; uvMap++) writer.floats(uvOffset).floats(uvScale);
  writer.floats(color).floats(fresnelColor).floats([fresnelPower, emission, wrapLighting, specular]);
  writer.u32(TOON_STEPS).floats([opacity, maskCutoff, shininess]).u32(sortPriority);
  return writer.bool(disableDepthTest).bool(fresnel).bool(fog).u8(CULLS.indexOf(cull)).bool(nodeGraph).finish();
}
