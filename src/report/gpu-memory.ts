import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ByteReader } from '../base/bytes.ts';
import { splitPath } from '../base/paths.ts';
import type { BuildResult } from '../build/result.ts';
import { encodedSize, type GpuFormat, levelSize } from '../media/gpu/formats.ts';
import type { Size } from '../media/image/image.ts';
import { probeImage } from '../media/image/probe.ts';
import { ARRAY_TYPES, WIDTHS } from '../media/mesh/accessor.ts';
import { readContainer } from '../media/mesh/gltf/container.ts';
import type { ManifestEntry, Meta } from '../plugin/manifest.ts';

const KTX2_FIELDS = { width: 20, height: 24, levels: 40 };
const FONT_PAGES = ['.png', '.webp'];

function chainSize(size: Size, levels: number, format: GpuFormat): number {
  let bytes = 0;
  for (let level = 0; level < levels; level++) bytes += encodedSize(levelSize(size, level), format);
  return bytes;
}

function textureMemory({ gpu_bytes, texel_format, width, height, mips }: Meta, fileSize: number): number {
  if (typeof gpu_bytes === 'number') return gpu_bytes;
  // A console's file holds the texels as its GPU reads them.
  if (texel_format) return fileSize;
  if (typeof width !== 'number' || typeof height !== 'number') return 0;
  return chainSize({ width, height }, Number(mips ?? 1), 'rgba8');
}

async function imageMemory(bytes: Uint8Array, mediaType?: string): Promise<number> {
  if (mediaType !== 'image/ktx2') return chainSize(await probeImage(bytes, ''), 1, 'rgba8');
  const field = (offset: number) => new ByteReader(bytes, 'KTX2').seek(offset).u32();
  const size = { width: field(KTX2_FIELDS.width), height: field(KTX2_FIELDS.height) };
  return chainSize(size, Math.min(32, field(KTX2_FIELDS.levels) || 1), 'uastc');
}

/** Vertices and indices as they are once decompressed, and embedded images. Other textures are assets of their own. */
async function modelMemory(glb: Uint8Array): Promise<number> {
  const { json, binary } = readContainer(glb);
  const { meshes = [], accessors = [], images = [], bufferViews = [] } = json;
  const drawn = meshes
    .flatMap(({ primitives }) => primitives)
    .flatMap(({ attributes, indices = [], targets = [] }) =>
      [attributes, ...targets].flatMap(Object.values<number>).concat(indices),
    );
  let bytes = 0;
  for (const index of new Set(drawn)) {
    const { count, type, componentType } = accessors[index];
    bytes += count * WIDTHS[type] * (ARRAY_TYPES.get(componentType)?.BYTES_PER_ELEMENT ?? 0);
  }
  for (const { bufferView, mimeType } of images) {
    if (bufferView === undefined || !binary) continue;
    const { byteOffset = 0, byteLength } = bufferViews[bufferView];
    bytes += await imageMemory(binary.subarray(byteOffset, byteOffset + byteLength), mimeType);
  }
  return bytes;
}

/** The video memory that an asset takes when its main scale, format and level of detail are loaded. */
export async function gpuMemory(
  { type, files, meta }: ManifestEntry,
  { outputs, outputDir }: BuildResult,
): Promise<number> {
  const sizeOf = (file: unknown) => outputs.get(String(file))?.size ?? 0;
  const read = (file: string) => readFileSync(join(outputDir, file));
  if (type === 'texture') return textureMemory(meta, sizeOf(files[0]));
  if (type === 'mesh' && files[0]?.endsWith('.glb')) return modelMemory(read(files[0]));
  let bytes = 0;
  if (type === 'atlas') {
    for (const page of (meta.pages ?? []) as Meta[]) bytes += textureMemory(page, sizeOf(page.file));
  } else if (type === 'font') {
    for (const file of files)
      if (FONT_PAGES.includes(splitPath(file).extension)) bytes += await imageMemory(read(file));
  }
  return bytes;
}
