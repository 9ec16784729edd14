import { ByteWriter } from '../../base/bytes.ts';
import type { EncodedTexture } from './formats.ts';

/** A format's sRGB twin is the next DXGI number. BC7 came after the four-character codes. */
const FORMATS = {
  bc1: { dxgi: 71, code: 'DXT1' },
  bc1a: { dxgi: 71, code: 'DXT1' },
  bc3: { dxgi: 77, code: 'DXT5' },
  bc4: { dxgi: 80, code: 'ATI1' },
  bc5: { dxgi: 83, code: 'ATI2' },
  bc7: { dxgi: 98, code: 'DX10' },
};

const HAS = { caps: 0x1, height: 0x2, width: 0x4, pixelFormat: 0x1000, mipCount: 0x20000, linearSize: 0x80000 };
const CAPS = { complex: 0x8, texture: 0x1000, mipmap: 0x400000 };
const ALL_CUBE_FACES = 0xfe00;
const FOUR_CHARACTER_CODE = 0x4;
const TEXTURE_2D = 3;
const TEXTURE_CUBE = 0x4;

/** Writes a DDS file of a BC format. It has the DX10 header only if the old one cannot describe it, as more programs read that. */
export function writeDds(texture: EncodedTexture): Uint8Array {
  const { levels, shape, srgb } = texture;
  const format = FORMATS[texture.format as keyof typeof FORMATS];
  const code = srgb || shape === 'array' ? 'DX10' : format.code;
  const mipmapped = levels.length > 1;
  const cube = shape === 'cube';

  const out = new ByteWriter().text('DDS ').u32(124);
  out.u32(HAS.caps | HAS.height | HAS.width | HAS.pixelFormat | HAS.mipCount | HAS.linearSize);
  out.u32(texture.height).u32(texture.width).u32(levels[0][0].length).u32(0); // depth
  out.u32(levels.length).zeros(44);
  out.u32(32).u32(FOUR_CHARACTER_CODE).text(code).zeros(20);
  out.u32(CAPS.texture | (mipmapped ? CAPS.mipmap : 0) | (mipmapped || cube ? CAPS.complex : 0));
  out.u32(cube ? ALL_CUBE_FACES : 0).zeros(12);
  if (code === 'DX10') {
    out
      .u32(srgb ? format.dxgi + 1 : format.dxgi)
      .u32(TEXTURE_2D)
      .u32(cube ? TEXTURE_CUBE : 0);
    out.u32(cube ? 1 : levels[0].length).u32(0); // alpha mode
  }
  for (const layer of levels[0].keys()) {
    for (const images of levels) out.bytes(images[layer]);
  }
  return out.finish();
}
