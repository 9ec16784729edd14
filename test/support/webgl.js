import { openPage } from './browser.js';

/** WebGL's linear formats, by Vulkan's. An sRGB format is read as its linear twin, to get the stored numbers. */
const GL_FORMATS = {
  131: 0x83f0,
  133: 0x83f1,
  137: 0x83f3,
  139: 0x8dbb,
  141: 0x8dbd,
  145: 0x8e8c,
  147: 0x9274,
  151: 0x9278,
};
const FIRST_ASTC = { vulkan: 157, gl: 0x93b0 };

function glFormatOf(vkFormat) {
  if (vkFormat >= FIRST_ASTC.vulkan) return FIRST_ASTC.gl + ((vkFormat - FIRST_ASTC.vulkan) >> 1);
  return GL_FORMATS[vkFormat] ?? GL_FORMATS[vkFormat - 1];
}

/** Runs in the page. */
function decodeInPage({ format, width, height, base64 }) {
  if (!window.gl) {
    const gl = document.createElement('canvas').getContext('webgl2');
    for (const name of gl.getSupportedExtensions()) if (/compress/.test(name)) gl.getExtension(name);
    const program = gl.createProgram();
    for (const [type, body] of [
      [
        gl.VERTEX_SHADER,
        'void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }',
      ],
      [
        gl.FRAGMENT_SHADER,
        'uniform highp sampler2D image; out highp vec4 color; void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }',
      ],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, `#version 300 es\n${body}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    window.gl = gl;
  }
  const { gl } = window;
  const target = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.viewport(0, 0, width, height);

  // WebGL takes BC textures only in whole blocks, which is what the data holds anyway.
  const whole = (side) => (format >= 0x93b0 ? side : Math.ceil(side / 4) * 4);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, whole(width), whole(height), 0, Uint8Array.fromBase64(base64));
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  if (error) throw new Error(`WebGL error ${error} for format ${format}`);
  return pixels.toBase64();
}

/** Chromium's decoders: `decode(blocks, vkFormat, width, height)` gives RGBA bytes. */
export async function openGpuDecoder() {
  const page = await openPage();
  return async (blocks, vkFormat, width, height) => {
    const input = { format: glFormatOf(vkFormat), width, height, base64: Buffer.from(blocks).toString('base64') };
    return Buffer.from(await page.evaluate(decodeInPage, input), 'base64');
  };
}
