import { alignUp } from '../../base/bytes.ts';
import { toImage8 } from '../../media/image/image.ts';
import { looksDrawn } from '../../media/image/traits.ts';
import type { Context } from '../../plugin/plugin.ts';
import { isDelicate } from './convert.ts';
import { type EncodedTexture, type TextureFile, type TextureMeta, textureFile } from './files.ts';
import { compressTexture } from './gpu.ts';
import { compressionsOf } from './gpu-settings.ts';
import { type Conversion, loadPixels, makeLevels, type Pixels } from './prepare.ts';
import type { TextureSettings } from './settings.ts';

const BLOCK_SIDE = 4;

/** WebGL and Direct3D refuse BC textures that are not whole blocks. Basis files often become BC when loaded. */
function mayBeRefused({ settings, variants }: Conversion): boolean {
  const becomesBc = compressionsOf(settings).some((name) => name === 'basisu' || name.startsWith('bc'));
  return becomesBc && variants.some(({ width, height }) => width % BLOCK_SIDE !== 0 || height % BLOCK_SIDE !== 0);
}

/** Large ASTC blocks and its fastest search both smear hard edges, and each costs drawn art about 5 dB. */
function astcForDrawnArt({ astc_quality, effort }: TextureSettings): Partial<TextureSettings> {
  return { astc_block_size: '4x4', astc_quality: astc_quality ?? (effort === 'fast' ? 'fast' : undefined) };
}

/** The settings that a texture is compressed with. Under `spare`, data, normals and drawn art get more exact ones. */
export function settingsForPixels(settings: TextureSettings, { image, role }: Pixels): TextureSettings {
  // The pixels of a block share its colours, so the black under clear ones would leak out.
  const bled = { ...settings, alpha_bleed: true };
  if (!settings.spare) return bled;
  if (role !== 'color') return { ...bled, basisu_format: 'uastc', astc_block_size: '4x4' };
  return compressionsOf(settings).includes('astc') && looksDrawn(image)
    ? { ...bled, ...astcForDrawnArt(settings) }
    : bled;
}

/** Makes a texture's GPU files, or nothing if it is to be spared. */
export async function compress(
  conversion: Conversion,
  context: Pick<Context, 'step' | 'warn'>,
): Promise<Pick<EncodedTexture, 'files' | 'meta'> | undefined> {
  const { spare, reader } = conversion.settings;
  if (spare && reader !== 'gltf' && mayBeRefused(conversion)) return undefined;
  const pixels = await loadPixels(conversion);
  if (spare && isDelicate(conversion, pixels)) return undefined;

  const { role } = pixels;
  const settings = settingsForPixels(conversion.settings, pixels);
  const files: TextureFile[] = [];
  let meta: TextureMeta | undefined;
  for (const variant of conversion.variants) {
    // KHR_texture_basisu requires whole blocks. UVs do not notice the stretch.
    const whole = (side: number) => (reader === 'gltf' ? alignUp(side, BLOCK_SIDE) : side);
    const size = { width: whole(variant.width), height: whole(variant.height) };
    const levels = (await makeLevels({ ...conversion, settings }, pixels, size)).map(toImage8);
    const compressed = await compressTexture({ layers: [levels], role }, settings, context);
    files.push(...compressed.files.map(({ data, extension }) => textureFile(data, extension, { ...variant, ...size })));
    meta ??= { ...size, format: settings.container, ...compressed.meta };
    if (settings.generate_mipmaps) meta.mips ??= levels.length;
  }
  return meta && { files, meta };
}
