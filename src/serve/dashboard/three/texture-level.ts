import {
  Camera,
  CompressedTexture,
  GLSL3,
  Mesh,
  NoBlending,
  NoColorSpace,
  PlaneGeometry,
  RawShaderMaterial,
  WebGLRenderTarget,
  WebGLUtils,
} from 'three';
import { sharedRenderer, textureLoader } from './graphics.ts';

const vertexShader = 'in vec3 position; void main() { gl_Position = vec4(position, 1.0); }';
const fragmentShader = `precision highp float;
uniform sampler2D map;
uniform int level;
out vec4 color;
void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), level); }`;

/** One mip of a KTX2 texture, as this machine's graphics card decodes it. */
export async function drawLevel(url: string, wanted: number): Promise<ImageBitmap> {
  const renderer = sharedRenderer();
  const texture = await textureLoader().loadAsync(url);
  const gl = renderer.getContext() as WebGL2RenderingContext;
  if (
    texture instanceof CompressedTexture &&
    new WebGLUtils(gl, renderer.extensions).convert(texture.format) === null
  ) {
    throw new Error("This machine's graphics card cannot show this format.");
  }
  // The stored numbers pass through as they are.
  texture.colorSpace = NoColorSpace;
  const level = Math.min(wanted, texture.mipmaps.length - 1);
  const { width, height } = texture.mipmaps[level];
  const uniforms = { map: { value: texture }, level: { value: level } };
  const material = new RawShaderMaterial({
    glslVersion: GLSL3,
    vertexShader,
    fragmentShader,
    uniforms,
    blending: NoBlending,
  });
  const quad = new Mesh(new PlaneGeometry(2, 2), material);
  const target = new WebGLRenderTarget(width, height, { depthBuffer: false });
  const pixels = new ImageData(width, height);

  gl.getError();
  renderer.setRenderTarget(target);
  renderer.render(quad, new Camera());
  renderer.readRenderTargetPixels(target, 0, 0, width, height, new Uint8Array(pixels.data.buffer));
  renderer.setRenderTarget(null);
  const refused = gl.getError() !== gl.NO_ERROR;
  for (const resource of [texture, material, quad.geometry, target]) resource.dispose();
  if (refused) throw new Error('WebGL cannot show this format at this size.');
  return createImageBitmap(pixels);
}
