import type { BuildResult } from '../build/result.ts';
import { levelSize } from '../media/gpu/formats.ts';
import type { Size } from '../media/image/image.ts';
import type { ManifestEntry, Meta } from '../plugin/manifest.ts';

const RGBA_BYTES = 4;

function texelCount(size: Size, levels: number): number {
  let texels = 0;
  for (let level = 0; level < levels; level++) texels += levelSize(size, level).width * levelSize(size, level).height;
  return texels;
}

function textureMemory({ gpu_bytes, texel_format, width, height, mips }: Meta, fileSize: number): number {
  if (typeof gpu_bytes === 'number') return gpu_bytes;
  // A console's file holds the texels as its GPU reads them.
  if (texel_format) return fileSize;
  if (typeof width !== 'number' || typeof height !== 'number') return 0;
  return RGBA_BYTES * texelCount({ width, height }, Number(mips ?? 1));
}

/** The video memory that an asset takes when its main size and format are loaded. */
export async function gpuMemory({ type, files, meta }: ManifestEntry, { outputs }: BuildResult): Promise<number> {
  const sizeOf = (file: unknown) => outputs.get(String(file))?.size ?? 0;
  if (type === 'texture') return textureMemory(meta, sizeOf(files[0]));
  if (Array.isArray(meta.pages))
    return (meta.pages as Meta[]).reduce((sum, page) => sum + textureMemory(page, sizeOf(page.file)), 0);
  return 0;
}
