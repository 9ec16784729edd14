import { promisify } from 'node:util';
import { constants, zstdCompress } from 'node:zlib';
import { KilnError } from '../../base/errors.ts';
import { writeAstcFile } from '../../media/gpu/astc-file.ts';
import { alphaKindOf } from '../../media/gpu/channels.ts';
import { writeDds } from '../../media/gpu/dds.ts';
import {
  type EncodedTexture,
  encodedSize,
  type GpuFormat,
  MAX_SIDE,
  type TextureShape,
} from '../../media/gpu/formats.ts';
import { writeKtx2 } from '../../media/gpu/ktx2.ts';
import type { Image8 } from '../../media/image/image.ts';
import type { Context } from '../../plugin/plugin.ts';
import { encodeLevels } from './gpu-encode.ts';
import { chooseFormat } from './gpu-format.ts';
import { codingsOf, type GpuSettings, gpuExtensions } from './gpu-settings.ts';

export interface GpuTexture {
  /** One mip chain per layer or face, largest level first. Each level is half the last, rounded down. */
  layers: Image8[][];
  /** `2d` by default. */
  shape?: TextureShape;
  role: 'color' | 'data' | 'normal';
}

export interface GpuFile {
  /** What follows the stem, such as `.ktx2` or `.bc7.ktx2`. */
  extension: string;
  data: Uint8Array;
}

export interface CompressedTexture {
  /** The first compression's main file comes first. */
  files: GpuFile[];
  /** For the manifest. `gpu_bytes` is the video memory that the first compression takes. */
  meta: { gpu_bytes: number; gpu_formats: { format: GpuFormat; srgb: boolean; gpu_bytes: number }[] };
}

const ZSTD_LEVELS = { fast: 1, best: 9 };

function checkRequest({ layers, shape = '2d' }: GpuTexture, settings: GpuSettings): void {
  const { width, height } = layers[0][0];
  if (Math.max(width, height) > MAX_SIDE) {
    throw new KilnError(`${width}×${height} is too large for a GPU texture; set max_size = ${MAX_SIDE} or less`);
  }
  const { container } = settings;
  for (const compression of codingsOf(settings)) {
    if (container !== 'ktx2' && !compression.startsWith(container === 'dds' ? 'bc' : 'astc')) {
      throw new KilnError(`a .${container} file cannot hold compression = "${compression}"; set container = "ktx2"`);
    }
  }
  if (container === 'astc' && shape !== '2d') {
    throw new KilnError('a .astc file cannot hold a cube map or an array; set container = "ktx2"');
  }
}

async function writeFiles(texture: EncodedTexture, extension: string, settings: GpuSettings): Promise<GpuFile[]> {
  if (settings.container === 'dds') return [{ extension, data: writeDds(texture) }];
  if (settings.container === 'astc') {
    return texture.levels.map((_, level) => ({
      extension: level === 0 ? extension : `.mip${level}${extension}`,
      data: writeAstcFile(texture, level),
    }));
  }
  if (texture.globalData || settings.supercompression === 'none') return [{ extension, data: writeKtx2(texture) }];
  const levels = texture.levels.map((images) => (images.length === 1 ? images[0] : Buffer.concat(images)));
  const params = { [constants.ZSTD_c_compressionLevel]: ZSTD_LEVELS[settings.effort] };
  // Levels are compressed side by side on zlib's threads. With room for its output, each needs nothing from this one.
  const compress = (bytes: Uint8Array) =>
    promisify(zstdCompress)(bytes, { params, pledgedSrcSize: bytes.length, chunkSize: bytes.length + 1024 });
  return [{ extension, data: writeKtx2(texture, await Promise.all(levels.map(compress))) }];
}

/**
 * Makes the files for every compression that the settings name. With none, it makes one uncompressed KTX2 file.
 * The calling plugin must list `gpuSteps`.
 */
export async function compressTexture(
  texture: GpuTexture,
  settings: GpuSettings,
  context: Pick<Context, 'step' | 'warn'>,
): Promise<CompressedTexture> {
  checkRequest(texture, settings);
  const { layers, shape = '2d', role } = texture;
  const { width, height } = layers[0][0];
  const levels = layers[0].map((_, level) => layers.map((chain) => chain[level]));
  const alpha = alphaKindOf(levels[0]);
  const [first = '.ktx2', ...others] = gpuExtensions(settings);
  const extensions = [first, ...others];

  const encodings = codingsOf(settings).map((compression) => {
    const format = chooseFormat(compression, texture, alpha, settings, (message) => context.warn(message));
    return { format, srgb: role === 'color' && format !== 'bc4' && format !== 'bc5', alpha: alpha !== 'opaque' };
  });
  const files = await Promise.all(
    encodings.map(async (encoding, index) => {
      const encoded = await encodeLevels(levels, encoding, settings, context);
      return writeFiles({ width, height, shape, ...encoding, ...encoded }, extensions[index], settings);
    }),
  );
  const formats = encodings.map(({ format, srgb, alpha }) => {
    // ETC1S is transcoded to a format of 8 bytes a block, or of 16 with alpha.
    const resident = format === 'etc1s' && alpha ? 'etc2' : format;
    return { format, srgb, gpu_bytes: levels.flat().reduce((sum, image) => sum + encodedSize(image, resident), 0) };
  });
  return { files: files.flat(), meta: { gpu_bytes: formats[0].gpu_bytes, gpu_formats: formats } };
}
