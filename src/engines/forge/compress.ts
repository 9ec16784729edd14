import { splitPath } from '../../base/paths.ts';
import { copyOf, type Image8, isOpaque, toImage8 } from '../../media/image/image.ts';
import type { Role } from '../../media/image/light.ts';
import type { Context } from '../../plugin/plugin.ts';
import { compressTexture } from '../../plugins/texture/gpu.ts';
import { encodeLevels } from '../../plugins/texture/gpu-encode.ts';
import type { GpuSettings } from '../../plugins/texture/gpu-settings.ts';
import { type Conversion, loadPixels, makeLevels } from '../../plugins/texture/prepare.ts';
import { writeFtex } from './formats/ftex.ts';
import { emitFile } from './outputs.ts';
import type { TextureSettings } from './settings.ts';

interface Chain {
  levels: Image8[];
  role: Role;
  settings: GpuSettings;
}

interface GpuFile {
  extension: string;
  data: Uint8Array;
  /** For the sidecar. */
  about: object;
}

/** Basis transcoders make BC5 from colour and alpha, so a normal's X and Y go there. */
function asColorAndAlpha(normals: Image8): Image8 {
  const image = copyOf(normals);
  const { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    data[at + 3] = data[at + 1];
    data[at + 1] = data[at + 2] = data[at];
  }
  return image;
}

async function toBasis({ levels, role, settings }: Chain, context: Context): Promise<GpuFile> {
  const normal = role === 'normal';
  const layers = [normal ? levels.map(asColorAndAlpha) : levels];
  const { files } = await compressTexture({ layers, role }, { ...settings, compression: 'basisu' }, context);
  return { ...files[0], about: { codec: settings.basisu_format, container: 'ktx2', normal_map: normal } };
}

/** An `.astc` file holds one level, and Forge's are in the linear profile. */
async function toAstc({ levels: [first], settings }: Chain, context: Context): Promise<GpuFile> {
  const astc = { ...settings, compression: 'astc', container: 'astc' } as const;
  const { files } = await compressTexture({ layers: [[first]], role: 'data' }, astc, context);
  return {
    ...files[0],
    about: { codec: 'astc', block_size: settings.astc_block_size, quality: settings.astc_quality },
  };
}

async function toFtex({ levels, role, settings }: Chain, context: Context): Promise<GpuFile> {
  const format = role === 'normal' ? 'bc5' : 'bc7';
  const encoding = { format, srgb: role === 'color', alpha: !isOpaque(levels[0]) } as const;
  const layers = levels.map((level) => [level]);
  const blocks = (await encodeLevels(layers, encoding, settings, context)).levels.flat();
  const about = { codec: format, container: 'ftex', normal_map: role === 'normal' };
  return { extension: '.ftex', data: writeFtex(levels[0], role, blocks), about };
}

/** Returns the sidecar's `compression` object. `imageBytes` is the size of the plain image's file. */
export async function emitGpuFiles(
  conversion: Conversion,
  { compression, ftex = compression === 'basisu' }: TextureSettings,
  base: string,
  imageBytes: number,
  context: Context,
): Promise<object> {
  // The pixels of a block share its colours, so the black under clear ones would leak out.
  const settings = { ...conversion.settings, alpha_bleed: true };
  const pixels = await loadPixels(conversion);
  const levels = (await makeLevels({ ...conversion, settings }, pixels, conversion.variants[0])).map(toImage8);
  const writers = [...{ basisu: [toBasis], astc: [toAstc], none: [] }[compression], ...(ftex ? [toFtex] : [])];
  const files = await Promise.all(writers.map((write) => write({ levels, role: pixels.role, settings }, context)));
  const [path] = files.map(({ extension, data }) => emitFile(context, base + extension, data));
  const [{ about, data }] = files;
  return {
    ...about,
    compressed_file: splitPath(path).name,
    uncompressed_bytes: imageBytes,
    compressed_bytes: data.length,
    ratio: Number((imageBytes / data.length).toFixed(2)),
  };
}
