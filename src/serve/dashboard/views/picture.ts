import type { FileLink } from '../../protocol.ts';

export type Picture = HTMLImageElement | ImageBitmap;

/** `level` is a mip inside a KTX2 file. */
export async function loadPicture({ path, picture }: FileLink, level = 0): Promise<Picture> {
  if (!picture) throw new Error('This format has no preview.');
  if (/\.ktx2$/i.test(path)) return (await import('../three/texture-level.ts')).drawLevel(picture, level);
  const image = new Image();
  image.src = picture;
  await image.decode().catch(() => Promise.reject(new Error('This image cannot be read.')));
  return image;
}

/** The file that a descriptor names by a path from its own folder. */
export function fileBeside(files: FileLink[], descriptor: FileLink, name: string): FileLink {
  const path = descriptor.path.replace(/[^/]*$/, () => name);
  const file = files.find((candidate) => candidate.path === path);
  if (!file) throw new Error(`"${name}" is not among this asset's files.`);
  return file;
}
